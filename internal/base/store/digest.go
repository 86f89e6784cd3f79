package store

import (
	"crypto/sha256"
	"fmt"
)

// Digest returns the SHA-256 of some content, in hex.
func Digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
