package doc

import (
	"strings"

	"holdfast/internal/base/lazyre"
)

// IsExternal reports whether a destination has a scheme or a host.
func IsExternal(dest string) bool {
	end := strings.IndexAny(dest, ":/?#.")
	return strings.HasPrefix(dest, "//") || (end > 0 && dest[end] == ':') || strings.Contains(dest, "://")
}

var (
	drivePath = lazyre.New(`^(?i:file:/*)?/?[A-Za-z](?::|%3[Aa])(?:[\\/]|%5[Cc])(?:[^/]|$)`)
	homePath  = lazyre.New(`^(?i:file:(?://localhost)?/*)?/(?:Users/[^/]+/.|mnt/[a-z]/Users/|` +
		`(?:home/[^/]+|root)/.*\.\w+(?:[#?:].*)?$)|^(?i:file):/+home/|^~[\\/]`)
	// The scheme is mistyped, or in brackets or quotes, or has lost its colon or its name.
	damagedScheme = lazyre.New(`^(?i)(?:(?:[("'\[“‘` + "`" + `]|%2[28])+(?:https?|ftp)://|https?[;.：]?//|://|` +
		`(?:hh+ttps?|htps?|httt+ps?|ttps?|htts)://|https:/[^/])`)
)

// IsOnOwnDisk reports whether a destination lies in somebody's home folder, or on a drive.
func IsOnOwnDisk(dest string) bool {
	return dest != "" && (dest[0] == '/' || dest[0] == '~' || mayNameDrive(dest)) &&
		(drivePath().MatchString(dest) || homePath().MatchString(dest))
}

func mayNameDrive(dest string) bool {
	return (len(dest) > 1 && (dest[1] == ':' || dest[1] == '%')) || strings.EqualFold(dest[:min(len(dest), 5)], "file:")
}

// HasDamagedScheme reports whether a destination was meant as a web address, and is none.
func HasDamagedScheme(dest string) bool {
	return (strings.Contains(dest, "//") || strings.Contains(dest, ":/")) && !startsWithURL([]byte(dest)) &&
		damagedScheme().MatchString(dest)
}

// IsStray reports whether a destination that is no path in a repository leads nowhere
// outside it either, such as C:\notes.md or (https://example.org).
func IsStray(dest string) bool {
	return IsExternal(dest) && (IsOnOwnDisk(dest) || HasDamagedScheme(dest))
}

func leavesRepository(dest string) bool { return IsExternal(dest) && !IsStray(dest) }
