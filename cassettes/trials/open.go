package trials

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/trialtape/trialtape/cassettes"
)

// Options change how a run is opened. The zero value reads everything.
type Options struct {
	// Results is a results file to use in place of the attached one.
	Results string
	// Outline asks only for names, rewards, and each call's Index, Role, Kind and Turn,
	// which a sealed cassette can give from its cache. [Run.Load] fills in a trial.
	// The cache is the word of the cassette's maker, so do not grade from it.
	Outline bool
	// Progress, if set, is told how many exchanges have been read.
	Progress func(done, total int)
}

// Open reads one run: cassettes, folders of them, or results files.
// The caller closes it.
func Open(paths []string, opts Options) (*Run, error) {
	if len(paths) == 0 {
		return nil, errors.New("no run was named: give a cassette or a results file")
	}
	run := &Run{Name: strings.Join(paths, ", ")}
	recordings := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isCassette(path) })
	var err error
	switch len(recordings) {
	case 0:
		if err = run.readResultsFiles(paths); err == nil && opts.Results != "" {
			err = fmt.Errorf("%s is a results file already, so there is no traffic to join %s to", run.Name, opts.Results)
		}
	case len(paths):
		if run.Cassette, err = cassettes.Open(paths...); err == nil {
			err = run.readTraffic(opts)
		}
	default:
		other := paths[slices.IndexFunc(paths, func(path string) bool { return !slices.Contains(recordings, path) })]
		if _, err = os.Stat(other); err == nil {
			err = fmt.Errorf("%s is a cassette and %s is not: to join a results file to a cassette, name it with --results", recordings[0], other)
		}
	}
	if err != nil {
		_ = run.Close() // the first error is the one to tell
		return nil, err
	}
	return run, nil
}

// isCassette leaves it to package cassettes to explain a remote or damaged one.
func isCassette(path string) bool {
	return strings.HasPrefix(path, "s3://") || strings.HasSuffix(strings.ToLower(path), ".cassette") || cassettes.Is(path)
}

// Cache returns the outline of a cassette's trials, for [cassettes.Writer.SetCache]. progress may be nil.
func Cache(cassette *cassettes.Cassette, progress func(done, total int)) ([]byte, error) {
	run := &Run{Cassette: cassette}
	if err := run.findTrials(Options{Outline: true, Progress: progress}); err != nil || len(run.Clashes) > 0 || len(run.Warnings) > 0 {
		return nil, err // without a cache, readers meet these again and report them
	}
	return run.encodeOutline(), nil
}

func (r *Run) readTraffic(opts Options) error {
	if opts.Outline && opts.Results == "" && r.decodeOutline(r.Cassette.Cache()) {
		return nil
	}
	return r.findTrials(opts)
}

func (r *Run) findTrials(opts Options) error {
	files, err := r.resultsByPart(opts.Results)
	if err != nil {
		return err
	}
	b := newBuilder(r.Cassette, !opts.Outline)
	for x, err := range r.Cassette.All() {
		if err != nil {
			return err
		}
		if b.add(x); opts.Progress != nil {
			opts.Progress(x.Index+1, r.Cassette.Len())
		}
	}
	partOf := make([]int32, r.Cassette.Len())
	for i, part := range r.Cassette.Parts() {
		for _, index := range part.Exchanges {
			partOf[index] = int32(i)
		}
	}
	attempts, unassigned := b.attempts(func(index int) int { return int(partOf[index]) })
	r.Unassigned, r.Unmatched = unassigned, b.joinByPart(attempts, files)
	kept := nameAttempts(attempts)
	for _, a := range kept {
		r.Trials = append(r.Trials, a.Trial)
	}
	r.settleClashes(func(i int) int { return kept[i].part })
	return b.err
}

// resultsByPart sets r.Results, and returns each part's own results, or nil.
func (r *Run) resultsByPart(override string) ([]*Results, error) {
	if override != "" {
		var err error
		r.Results, err = ReadResults(override)
		return []*Results{r.Results}, err
	}
	attached, err := r.Cassette.Attachments(cassettes.ResultsAttachment)
	if err != nil {
		return nil, err
	}
	parts := r.Cassette.Parts()
	files := make([]*Results, len(parts))
	for i, attachment := range attached {
		if i+1 < len(attached) && attached[i+1].Part == attachment.Part {
			continue // a continued recording attached a later one
		}
		name := "the results attached to " + parts[attachment.Part].Path
		if files[attachment.Part], err = ParseResults(name, bytes.NewReader(attachment.Content)); err != nil {
			r.Warnings = append(r.Warnings, err.Error())
		}
	}
	r.Results, err = combineResults(files)
	return files, err
}

// joinByPart joins each file to its own part first, and what is left to the
// parts that have no file. It returns the rows with no conversation.
func (b *builder) joinByPart(attempts []*attempt, files []*Results) []*Trial {
	own := make([][]*attempt, len(files))
	var spare []*attempt
	for _, a := range attempts {
		if len(files) > 1 && files[a.part] != nil {
			own[a.part] = append(own[a.part], a)
		} else {
			spare = append(spare, a)
		}
	}
	var left []*Trial
	for part, file := range files {
		if file != nil {
			left = append(left, b.join(own[part], file.Trials)...)
		}
	}
	return b.join(spare, left)
}

func (r *Run) readResultsFiles(paths []string) error {
	var files []*Results
	var seen []os.FileInfo
	var fileOf []int
	for i, path := range paths {
		file, err := ReadResults(path)
		if errors.Is(err, ErrNotResults) {
			return fmt.Errorf("%w; it is not a cassette either (trialtape import makes one from HAR or go-vcr files)", err)
		} else if err != nil {
			return err
		}
		if info, err := os.Stat(path); err == nil {
			if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				return fmt.Errorf("%s is named twice, which would count its trials twice", path)
			}
			seen = append(seen, info)
		}
		files, fileOf = append(files, file), append(fileOf, slices.Repeat([]int{i}, len(file.Trials))...)
	}
	var err error
	if r.Results, err = combineResults(files); err != nil {
		return err
	}
	r.Trials = slices.Clone(r.Results.Trials)
	r.settleClashes(func(i int) int { return fileOf[i] })
	return nil
}

// combineResults takes the set-up from the first file, and rows and tasks from all.
func combineResults(files []*Results) (*Results, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(file *Results) bool { return file == nil })
	if len(files) == 0 {
		return nil, nil
	}
	all := *files[0]
	all.Trials, all.Tasks = slices.Clip(all.Trials), slices.Clip(all.Tasks)
	for _, file := range files[1:] {
		if file.Family != all.Family || file.Domain != all.Domain || file.Solo != all.Solo {
			return nil, fmt.Errorf("%s (%s) and %s (%s) are not one run: read them one at a time", all.Name, all.describe(), file.Name, file.describe())
		}
		all.Trials = append(all.Trials, file.Trials...)
		for _, task := range file.Tasks {
			if !slices.ContainsFunc(all.Tasks, func(known EmbeddedTask) bool { return known.ID == task.ID }) {
				all.Tasks = append(all.Tasks, task)
			}
		}
	}
	return &all, nil
}

func (r *Results) describe() string {
	text := strings.TrimSpace(string(r.Family) + " " + r.Domain)
	if r.Solo {
		text += " solo"
	}
	return text
}
