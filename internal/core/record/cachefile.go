package record

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"holdfast/internal/base/store"
)

// cacheVersion is the format of the cache files. The build is in their header
// too, since what they hold is only as good as the code that derived it.
const cacheVersion = 1

var thisBuild = sync.OnceValue(func() string {
	program, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d-%d", info.Size(), info.ModTime().UnixNano())
})

// cacheFile is a file that is safe to delete, damage or write from two runs at
// once: anything but an intact file of this build reads as empty. Its path is
// "" when there is to be no cache.
type cacheFile string

func cacheHeader(body []byte) []byte {
	return fmt.Appendf(nil, "holdfast-cache %d %s %08x", cacheVersion, thisBuild(), crc32.ChecksumIEEE(body))
}

func (f cacheFile) exists() bool {
	_, err := os.Stat(string(f))
	return err == nil
}

func (f cacheFile) read() []byte {
	content, _ := os.ReadFile(string(f))
	header, body, _ := bytes.Cut(content, []byte{'\n'})
	if thisBuild() == "" || !bytes.Equal(header, cacheHeader(body)) {
		return nil
	}
	return body
}

// write ignores failure: a read-only or full disk only makes the next run slower.
func (f cacheFile) write(body []byte) {
	if f != "" {
		_ = store.Put(string(f), bytes.Join([][]byte{cacheHeader(body), body}, []byte{'\n'}))
	}
}

var decoder = sync.OnceValue(func() cbor.DecMode {
	mode, err := cbor.DecOptions{
		UTF8: cbor.UTF8DecodeInvalid, MaxNestedLevels: 1000, MaxArrayElements: 1 << 30, MaxMapPairs: 1 << 30,
	}.DecMode()
	if err != nil {
		panic(err)
	}
	return mode
})
