package httpx

import (
	"net/url"
	"os"
	"strings"

	"holdfast/internal/base/fault"
)

// Address returns the value of an address variable, or the fallback if it is not
// set. One that is set but empty is refused: that is how a secret or a variable
// that CI lacks arrives, and what was meant for a private service would go to
// the public one.
func Address(variable, fallback string) (string, error) {
	value, set := os.LookupEnv(variable)
	if !set {
		return fallback, nil
	} else if value = strings.TrimSpace(value); value == "" {
		return "", fault.New(fault.Config,
			"%s is set but empty, so nothing was sent; give it the service's address, or unset it", variable)
	}
	return value, nil
}

// ParseEndpoint reads an address from the named variable's value.
func ParseEndpoint(variable, value string) (*url.URL, error) {
	u, err := url.Parse(value)
	if err != nil || u.Host == "" || u.User != nil || (u.Scheme != "https" && u.Scheme != "http") {
		return nil, fault.New(fault.Config,
			"%s is not an address; write it like https://host/path, with no password, or unset it", variable)
	}
	return u, nil
}
