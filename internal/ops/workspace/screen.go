package workspace

import (
	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/secret"
	"holdfast/internal/base/store"
)

// Outgoing is a text that is about to leave the repository.
type Outgoing struct {
	// Name tells the user where to look, such as a path.
	Name string
	Text string
}

// Screen refuses if any text holds a secret. The exits would stop it too, but
// only one request or write at a time, and they cannot say where it came from.
// So an operation that sends several things calls this before the first.
func (w *Workspace) Screen(texts ...Outgoing) error {
	if _, err := w.Config(); err != nil {
		return err
	}
	return screenWith(texts, secret.Stopped, "remove it, or name a mistaken detector in [secrets] disable")
}

// ScreenShared is Screen for what other projects will read. It also refuses
// whatever says whose work this is.
func (w *Workspace) ScreenShared(texts ...Outgoing) error {
	if err := w.Screen(texts...); err != nil {
		return err
	}
	user, err := config.LoadUser()
	if err != nil {
		return err
	}
	return screenWith(texts, func(text []byte) []secret.Hit {
		return secret.FindPrivate(text, user.Sharing.Confidential)
	},
		"take out what identifies the project or its people, and try again")
}

// screenWith refuses, naming each place and the cure, if scan finds anything in the texts.
func screenWith(texts []Outgoing, scan func([]byte) []secret.Hit, cure string) error {
	var places []string
	for _, out := range texts {
		text := doc.Decode([]byte(out.Text))
		for _, hit := range scan(text) {
			places = append(places, secret.Place(out.Name, text, hit))
		}
	}
	return secret.Refusal(places, cure)
}

// guardExits makes the exits obey this repository's settings, and teaches the
// mask every secret that is read from it. No file with one is served from a cache.
func (w *Workspace) guardExits() {
	secret.Obey(func() secret.Settings {
		settings, err := w.Config()
		if err != nil {
			return secret.Settings{}
		}
		return settings.Secrets.Detectors()
	})
	w.Repo.OnRead = w.Mask.Learn
}

// screenNames refuses to name a file after a secret. Made into a slug, one is
// past its detector, but the mask knows it from where it was read.
func (e *Env) screenNames(changes []store.Change) error {
	var places []string
	for _, c := range changes {
		if masked := e.Mask.Text(c.Path); masked != c.Path && c.Old != nil {
			return nil // the name is not new, and may be moving
		} else if masked != c.Path {
			places = append(places, "the name "+masked)
		}
	}
	return secret.Refusal(places, "take the secret out of the title or the name")
}
