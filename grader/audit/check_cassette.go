package audit

import (
	"cmp"
	"strings"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/sign"
)

func (a *auditor) integrity(f *findings) {
	if !a.verified.Sealed {
		f.fail(whole, "the cassette has no seal, so its recorder was killed or its end was cut off")
	}
	if a.verified.TornTail > 0 {
		f.fail(whole, "%d bytes of an unfinished record follow the last whole one", a.verified.TornTail)
	}
	f.note(whole, "%d exchanges match their checksums; the digest is %s", a.verified.Exchanges, a.verified.Digest)
}

func (a *auditor) signature(f *findings) {
	for _, s := range a.signatures.Signatures {
		switch {
		case !s.Valid:
			f.fail(whole, "%s: %s", s.Path, s.Doubt)
		case s.Signer == "" || s.Doubt != "":
			f.lead(whole, "signed as %s with the key %s, which does not count: %s", s.Role, s.Key, cmp.Or(s.Doubt, "--signers does not list it"))
		default:
			f.note(whole, "signed by %s as %s", s.Signer, s.Role)
		}
	}
	switch {
	case a.Signers != nil && a.signatures.Level == sign.Unsigned:
		f.fail(whole, "the listed signers have not signed all of the run")
	case len(a.signatures.Signatures) == 0:
		f.cannot("the cassette is not signed")
	}
}

func (a *auditor) provenance(f *findings) {
	parts := a.Run.Cassette.Parts()
	if len(parts) > 1 {
		f.lead(whole, "the run is %d recordings joined, and nothing shows that no other was left out", len(parts))
	}
	for _, part := range parts {
		if fork := part.Info.Fork; fork != nil && fork.Selected {
			f.departs(place{trial: strings.Join(fork.Trials[:min(1, len(fork.Trials))], "")}, "it is a fork of %d selected trials of %s, and so not a whole run", len(fork.Trials), fork.Parent)
		} else if fork != nil {
			f.lead(whole, "it is a fork of %s, with %s live", fork.Parent, strings.Join(fork.LiveRoles, " and "))
		}
		for _, note := range part.Notes {
			switch note.Kind {
			case cassettes.NotePassedHost:
				f.lead(whole, "traffic to %s went by unrecorded", note.Text)
			case cassettes.NoteSalvaged:
				f.lead(whole, "it was salvaged from a damaged cassette, so exchanges may be missing")
			case cassettes.NoteAppended:
				f.lead(whole, "recording stopped and was continued, and calls in between would not show")
			}
		}
	}
	if count := a.wire.origins[cassettes.Imported]; count > 0 {
		f.lead(whole, "%d exchanges were imported from another tool's file, not seen by the recorder", count)
	}
	if count := a.wire.origins[cassettes.Replayed]; count > 0 {
		f.lead(whole, "%d exchanges were replayed from another run, and %d were live", count, a.wire.origins[cassettes.Live])
	}
}
