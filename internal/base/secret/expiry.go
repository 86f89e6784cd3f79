package secret

import (
	"bytes"
	b64 "encoding/base64"
	"time"

	"github.com/go-json-experiment/json"

	"holdfast/internal/base/lazyre"
)

// grace is far more than any server allows for clocks that differ.
const grace = 24 * time.Hour

// Expired reports whether the hit opens nothing any more. GitHub signs the address
// of a pasted image for five minutes, and the address is then copied into Markdown.
func (h Hit) Expired(now time.Time) bool {
	return h.InAddress && h.expiredBy(now.Add(-grace))
}

// LongExpired reports whether the hit is a token that expired over a year ago, as those in
// manuals have. Only a service that takes old tokens to renew them could still have a use for it.
func (h Hit) LongExpired(now time.Time) bool { return h.expiredBy(now.AddDate(-1, 0, 0)) }

func (h Hit) expiredBy(t time.Time) bool { return h.Expires > 0 && h.Expires < t.Unix() }

var parameterName = lazyre.New(`[?&](?:amp;)?[\w-]+=$`)

// signsAddress reports whether the token that starts at an offset is in the query of an address.
func signsAddress(text []byte, start int) bool {
	return parameterName().Match(text[max(start-64, 0):start])
}

// expiry returns the exp claim of a JWT, or 0.
func expiry(token []byte) int64 {
	payload, err := b64.RawURLEncoding.AppendDecode(nil, bytes.Split(token, []byte{'.'})[1])
	var claims struct {
		Expires float64 `json:"exp"`
	}
	if err != nil || json.Unmarshal(payload, &claims) != nil || claims.Expires > 1<<53 {
		return 0
	}
	return int64(claims.Expires)
}
