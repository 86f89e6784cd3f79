package proc

import (
	"io"
	"sync"
)

// capture keeps the start or the end of a stream, and never blocks its writer.
type capture struct {
	limit   int
	keepEnd bool
	echo    *echoWriter
	data    []byte
	dropped bool
}

func (c *capture) Write(p []byte) (int, error) {
	c.echo.write(p)
	c.dropped = c.dropped || len(c.data)+len(p) > c.limit
	if !c.keepEnd {
		c.data = append(c.data, p[:min(len(p), c.limit-len(c.data))]...)
	} else if c.data = append(c.data, p...); len(c.data) > 2*c.limit {
		c.data = append(c.data[:0], c.bytes()...)
	}
	return len(p), nil
}

func (c *capture) bytes() []byte { return c.data[max(0, len(c.data)-c.limit):] }

// echoWriter lets two streams share one writer, whose failure is not theirs.
type echoWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (e *echoWriter) write(p []byte) {
	if e.w != nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		_, _ = e.w.Write(p)
	}
}
