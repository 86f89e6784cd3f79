package routine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/config"
	"holdfast/internal/base/git"
	"holdfast/internal/base/state"
	"holdfast/internal/base/store"
	"holdfast/internal/core/record"
	"holdfast/internal/test/gittest"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	m.Run()
}

func at(t *testing.T, text string) time.Time {
	t.Helper()
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return moment
}

func TestNext(t *testing.T) {
	for _, c := range []struct{ schedule, after, want string }{
		{"0 3 * * *", "2026-03-03T03:00:00Z", "2026-03-04T03:00:00Z"},
		{"0 3 * * *", "2026-03-03T10:00:00+09:00", "2026-03-03T03:00:00Z"},
		{"@Weekly", "2026-03-03T00:00:00Z", "2026-03-08T00:00:00Z"},
		{"0 0 * * 7", "2026-03-03T00:00:00Z", "2026-03-08T00:00:00Z"},
		{"0 0 * * 5-7", "2026-03-07T00:00:00Z", "2026-03-08T00:00:00Z"},
		{"0 0 * * MON", "2026-03-03T00:00:00Z", "2026-03-09T00:00:00Z"},
		{"0 0 29 2 *", "2026-03-03T00:00:00Z", "2028-02-29T00:00:00Z"},
		{"0 3 * * * Asia/Kolkata", "2026-03-03T00:00:00Z", "2026-03-03T21:30:00Z"},
		{"TZ=Europe/Berlin 0 3 * * *", "2040-12-30T12:00:00Z", "2040-12-31T02:00:00Z"},
		// A skipped time is due at the change, and a repeated one the first time.
		{"CRON_TZ=America/New_York 30 2 * * *", "2026-03-07T12:00:00Z", "2026-03-08T07:00:00Z"},
		{"CRON_TZ=America/New_York 30 1 * * *", "2026-10-31T12:00:00Z", "2026-11-01T05:30:00Z"},
		{"CRON_TZ=America/New_York 30 1 * * *", "2026-11-01T06:10:00Z", "2026-11-02T06:30:00Z"},
		{"CRON_TZ=America/New_York 30 * * * *", "2026-11-01T05:30:00Z", "2026-11-01T06:30:00Z"},
	} {
		s, err := ParseSchedule(c.schedule, "")
		if err != nil {
			t.Fatalf("%s %v", c.schedule, err)
		}
		if got := s.Next(at(t, c.after)); !got.Equal(at(t, c.want)) {
			t.Errorf("%s after %s is %s, want %s", c.schedule, c.after, got, c.want)
		}
	}
}

func TestBadSchedules(t *testing.T) {
	for schedule, want := range map[string]string{
		"nightly": "five cron fields", "0 0 3 * * *": "five cron fields", "@every 1h": "five cron fields",
		"TZ=UTC":     "five cron fields",
		"61 * * * *": "cannot be read", "0 0 * * 8": "cannot be read", "@often": "cannot be read",
		"*/0 * * * *": "cannot be read",
		"0 0 30 2 *":  "never comes", ", * * * *": "never comes", "TZ=Mars/Base 0 3 * * *": "unknown zone",
		"0 3 * * * Local": "unknown zone",
	} {
		if _, err := ParseSchedule(schedule, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", schedule, err, want)
		}
	}
}

// quietHost serves routines that use no model and no sink.
type quietHost struct{ Host }

func (quietHost) Committed(string) (time.Time, error) { return time.Time{}, nil }

func (quietHost) Ledger() (*cost.Ledger, error) { return nil, errors.ErrUnsupported }

func routinesWith(t *testing.T, schedules ...string) (*gittest.Repo, []*Routine) {
	t.Helper()
	fixture := gittest.New(t)
	for i, schedule := range schedules {
		fixture.Write(fmt.Sprintf("r%d/SKILL.md", i),
			fmt.Sprintf("---\nname: r%d\nmode: deterministic\nschedule: %q\nsteps: [git version]\n---\n", i, schedule))
	}
	repo, err := git.Open(fixture.Dir)
	fixture.Must(err)
	t.Cleanup(repo.Close)
	snap, err := repo.WorkTree()
	fixture.Must(err)
	settings, err := config.ParseRepo(nil)
	fixture.Must(err)
	kinds := record.Kinds{
		{Name: skillKind, At: func(*record.File) bool {
			return true
		}, Describe: func(r *record.Record) { r.ID = r.Dir() }},
	}
	var routines []*Routine
	for _, f := range record.NewLoader(repo).Tree(snap, settings, kinds).Markdown() {
		routines = append(routines, Of(f))
	}
	return fixture, routines
}

// Each schedule names a time that its zone skips or repeats once a year.
func TestAYearOfTicks(t *testing.T) {
	for schedule, want := range map[string]int{
		"CRON_TZ=America/New_York 30 2 * * *":    365,
		"CRON_TZ=Europe/Berlin 30 2 * * 0":       52,
		"CRON_TZ=Australia/Lord_Howe 0 2 * * 0":  52,
		"CRON_TZ=Australia/Lord_Howe 30 1 * * 0": 52,
		"CRON_TZ=America/Santiago 0 0 * * 0":     52,
	} {
		t.Run(schedule, func(t *testing.T) {
			t.Parallel()
			fixture, routines := routinesWith(t, schedule)
			zone := routines[0].Schedule.zone
			now := time.Date(2026, 1, 1, 0, 0, 0, 0, zone)
			x := &Runner{
				Files: store.Root{Dir: fixture.Dir}, Settings: &config.Routines{},
				History: History{state.Local(routines[0].File.Tree().Snap.Repo, SharedName)},
				Host:    quietHost{}, Now: func() time.Time { return now },
			}
			days := map[string]bool{}
			for end := now.AddDate(1, 0, 0); now.Before(end); now = now.Add(30 * time.Minute) {
				runs, err := x.Tick(context.Background(), routines)
				fixture.Must(err)
				for _, run := range runs {
					day := now.Format(time.DateOnly)
					if run.Outcome != OK || days[day] || !run.Due.Equal(now) || now.Hour() > 3 {
						t.Fatalf("at %s: %+v", now, run.Entry)
					}
					days[day] = true
				}
			}
			if len(days) != want {
				t.Errorf("ran on %d days, want %d", len(days), want)
			}
		})
	}
}

func TestAnHourlyScheduleFollowsRealTime(t *testing.T) {
	for _, zone := range []string{"UTC", "America/New_York", "America/Santiago"} {
		s, err := ParseSchedule("15 * * * *", zone)
		if err != nil {
			t.Fatal(err)
		}
		for due := at(t, "2026-01-01T00:15:00Z"); due.Year() == 2026; due = due.Add(time.Hour) {
			if next := s.Next(due); next.Sub(due) != time.Hour {
				t.Fatalf("%s: after %s comes %s", zone, due, next)
			}
		}
	}
}
