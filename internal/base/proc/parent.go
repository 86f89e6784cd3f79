package proc

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
)

// ParentArgs returns the words of the command that started this process, or none
// where the system does not tell. Outside Linux, a word with spaces is several.
func ParentArgs() []string {
	switch runtime.GOOS {
	case "windows":
		return nil
	case "linux":
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", os.Getppid()))
		return strings.FieldsFunc(string(line), func(r rune) bool { return r == 0 })
	}
	line, _ := exec.Command("/bin/ps", "-ww", "-o", "args=", "-p", strconv.Itoa(os.Getppid())).Output()
	return strings.Fields(string(line))
}
