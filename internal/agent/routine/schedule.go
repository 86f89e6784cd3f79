package routine

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	"holdfast/internal/base/phrase"

	"github.com/robfig/cron/v3"
)

// Schedule is a cron expression and its zone.
type Schedule struct {
	// Text is as it was written.
	Text string

	zone *time.Location
	spec *cron.SpecSchedule
}

// ParseSchedule reads five cron fields or a word such as "@daily". The zone may
// come first as CRON_TZ=ZONE, last, or as an argument. An error completes the
// sentence "the schedule …".
func ParseSchedule(text, zone string) (*Schedule, error) {
	fields, named := cutZone(strings.Fields(text))
	if named != "" && zone != "" && named != zone {
		return nil, fmt.Errorf("names a zone, and timezone names another (%s); keep one", zone)
	}
	s := &Schedule{Text: phrase.OneLine(text)}
	if named == "" && zone != "" {
		s.Text += " " + zone
	}
	zone = cmp.Or(named, zone, "UTC")
	if strings.EqualFold(zone, "UTC") {
		zone = "UTC"
	}
	var err error
	if s.zone, err = time.LoadLocation(zone); err != nil || zone == "Local" {
		return nil, fmt.Errorf(`has the unknown zone %q; write it like "Europe/Berlin"`, zone)
	}
	switch {
	case len(fields) == 5:
		fields[4] = sundayAsZero(fields[4])
	case len(fields) != 1 || !strings.HasPrefix(fields[0], "@"):
		return nil, errors.New(
			`is not five cron fields (minute, hour, day, month, weekday); write it like "0 3 * * *" or "@daily"`)
	}
	parsed, err := cron.ParseStandard("CRON_TZ=UTC " + strings.ToLower(strings.Join(fields, " ")))
	if err != nil {
		return nil, fmt.Errorf(`cannot be read (%w); write it like "0 3 * * *"`, err)
	}
	s.spec = parsed.(*cron.SpecSchedule) // only "@every 1h" gives another type
	if s.spec.Next(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return nil, errors.New("never comes; correct its day or month")
	}
	if s.everyHour() {
		s.spec.Location = s.zone
	}
	return s, nil
}

func cutZone(fields []string) (rest []string, zone string) {
	if len(fields) == 0 {
		return nil, ""
	}
	name, value, ok := strings.Cut(fields[0], "=")
	if ok && (strings.EqualFold(name, "CRON_TZ") || strings.EqualFold(name, "TZ")) {
		return fields[1:], value
	}
	last := fields[len(fields)-1]
	isName := last[0]|0x20 >= 'a' && last[0]|0x20 <= 'z'
	if isName && (len(fields) == 6 ||
		(len(fields) == 2 && strings.HasPrefix(fields[0], "@") && !strings.EqualFold(fields[0], "@every"))) {
		return fields[:len(fields)-1], last
	}
	return fields, ""
}

// sundayAsZero rewrites the weekday 7, which cron takes and the parser does not.
func sundayAsZero(field string) string {
	items := strings.Split(field, ",")
	for i, item := range items {
		span, stride, _ := strings.Cut(item, "/")
		from, to, isRange := strings.Cut(span, "-")
		first, err := strconv.Atoi(from)
		step, _ := strconv.Atoi(cmp.Or(stride, "1"))
		if cmp.Or(to, from) != "7" || err != nil || first > 7 || step < 1 || (isRange && to == "") {
			continue
		}
		var days []string
		for day := first; day <= 7; day += min(step, 8) {
			days = append(days, strconv.Itoa(day%7))
		}
		items[i] = strings.Join(days, ",")
	}
	return strings.Join(items, ",")
}

func (s *Schedule) everyHour() bool {
	const hours = 1<<24 - 1
	return s.spec.Hour&hours == hours
}

// Next returns the first due time after a moment, in UTC.
//
// A schedule for every hour follows real time. Any other follows the clock on
// the wall: a time that a clock change skips is due at the change, and one that
// it repeats is due the first time. The parser alone would drop the former and
// run the latter twice.
func (s *Schedule) Next(after time.Time) time.Time {
	if s.everyHour() {
		return s.spec.Next(after).UTC()
	}
	_, offset := after.In(s.zone).Zone()
	wall := after.UTC().Add(time.Duration(offset) * time.Second)
	for {
		if wall = s.spec.Next(wall); wall.IsZero() {
			return wall
		}
		if due := s.firstShowing(wall); due.After(after) {
			return due.UTC()
		}
	}
}

// firstShowing returns the first moment at which the zone's clocks show a time,
// given as if in UTC, or a later one.
func (s *Schedule) firstShowing(wall time.Time) time.Time {
	for from := wall.Add(-24 * time.Hour).In(s.zone); ; {
		_, offset := from.Zone()
		_, until := from.ZoneBounds()
		moment := wall.Add(-time.Duration(offset) * time.Second)
		switch {
		case moment.Before(from):
			return from
		case moment.Before(until) || !until.After(from):
			return moment
		}
		from = until
	}
}
