package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trialtape/trialtape/cassettes"
	"github.com/trialtape/trialtape/cassettes/convert"
	"github.com/trialtape/trialtape/cassettes/trials"
	"github.com/trialtape/trialtape/internal/suggest"
	"github.com/trialtape/trialtape/internal/terminal"
)

func init() { register(exportCommand) }

type exportFormat struct {
	name, about string
	extensions  []string // of an output that implies this format
	// write returns what it wrote, such as "3 trials".
	write func(*export) (string, error)
}

var exportFormats = []exportFormat{
	{"har", "every exchange, byte for byte, as HAR 1.2", []string{".har"}, exportHAR},
	{"go-vcr", "a cassette for github.com/dnaeon/go-vcr/v2", []string{".yaml"}, exportGoVCR},
	{"jsonl", "a trial a line: turns, tool calls, usage and reward", []string{".jsonl", ".ndjson"}, exportJSONL},
	{"tau2", "regraded results that τ²-bench's own tools load; it needs --bench", nil, exportTau2},
}

// An export is one use of the command.
type export struct {
	*console
	stdout io.Writer // unlike the console, it passes any byte
	paths  []string
	format string
	run    runFlags
	bench  benchFlags
	output outputFlags
}

func exportCommand(c *console) *cobra.Command {
	e := &export{console: c}
	long := "Write a run in another tool's format. Without --format, the output's extension chooses.\n\nFormats:"
	for _, format := range exportFormats {
		long += fmt.Sprintf("\n  %-7s %s", format.name, format.about)
	}
	command := &cobra.Command{
		Use:     "export RUN... --format NAME -o PATH",
		GroupID: groupFiles,
		Short:   "Write a run in another tool's format",
		Long:    long,
		Example: "  trialtape export run.cassette --format har -o run.har\n  trialtape export run.cassette --format jsonl -o - | jq .task",
		Args:    needs("a run", 1, 0),
		RunE: func(command *cobra.Command, args []string) error {
			e.stdout, e.paths = command.OutOrStdout(), args
			return damageIsNo(e.do())
		},
	}
	command.Flags().StringVar(&e.format, "format", "", "the format's `NAME`: "+strings.Join(exportFormatNames(), ", "))
	e.output.add(command, "write to `PATH`; - is standard output")
	e.run.add(command)
	e.bench.add(command)
	e.bench.addVerdicts(command)
	return command
}

func exportFormatNames() (names []string) {
	for _, format := range exportFormats {
		names = append(names, format.name)
	}
	return names
}

func (e *export) do() error {
	chosen := slices.IndexFunc(exportFormats, func(format exportFormat) bool {
		return strings.EqualFold(format.name, e.format) || e.format == "" && slices.Contains(format.extensions, strings.ToLower(filepath.Ext(e.output.path)))
	})
	if names := exportFormatNames(); chosen < 0 && e.format == "" {
		return usageError("choose a --format: %s", strings.Join(names, ", "))
	} else if chosen < 0 {
		return usageError("there is no format %q (only %s)%s", e.format, strings.Join(names, ", "), suggest.Hint(e.format, names))
	}
	inputs, _ := cassettes.Find(e.paths...) // a folder's files; opening reports what is wrong
	if err := e.output.check(slices.Concat(e.paths, inputs, []string{e.run.results, e.bench.tasks})...); err != nil {
		return err
	}
	written, err := exportFormats[chosen].write(e)
	if err == nil && e.output.path != "-" {
		e.log.Printf("Exported %s to %s.\n", written, e.output.path)
	}
	return err
}

// writeTraffic is for the formats that hold exchanges, which a results file lacks.
func (e *export) writeTraffic(write func(io.Writer, *cassettes.Cassette) error) (string, error) {
	cassette, err := cassettes.Open(e.paths...)
	if err != nil {
		if _, notResults := trials.ReadResults(e.paths[0]); notResults == nil {
			return "", fmt.Errorf("%s is a results file, which holds no HTTP traffic; --format jsonl exports its trials", e.paths[0])
		}
		return "", err
	}
	defer cassette.Close()
	if !cassette.Sealed() {
		e.warn(strings.Join(e.paths, ", ") + " is not sealed: its recorder was killed or is still running")
	}
	return terminal.Count(cassette.Len(), "exchange"), e.output.writeFile(e.stdout, func(w io.Writer) error { return write(w, cassette) })
}

func exportHAR(e *export) (string, error) {
	return e.writeTraffic(func(w io.Writer, cassette *cassettes.Cassette) error {
		return convert.WriteHAR(w, cassette.All(), productVersion())
	})
}

func exportGoVCR(e *export) (string, error) {
	return e.writeTraffic(func(w io.Writer, cassette *cassettes.Cassette) error {
		warnings, err := convert.WriteGoVCR(w, cassette.All())
		if e.output.path != "-" && filepath.Ext(e.output.path) != ".yaml" {
			warnings = append(warnings, "go-vcr loads only files whose names end in .yaml")
		}
		for _, warning := range warnings {
			e.warn(warning)
		}
		return err
	})
}

func exportJSONL(e *export) (string, error) {
	run, err := e.run.open(e.console, e.paths)
	if err != nil {
		return "", err
	}
	defer closeRun(run)
	if len(run.Trials) == 0 {
		return "", fmt.Errorf("%s holds no trial; --format har exports its exchanges", run.Name)
	}
	if len(run.Unmatched) > 0 {
		e.warn("left out, as the traffic has no conversation for them: " + terminal.Count(len(run.Unmatched), "row") + " of the results")
	}
	return terminal.Count(len(run.Trials), "trial"), e.output.writeFile(e.stdout, func(w io.Writer) error { return convert.WriteJSONL(w, run.Trials) })
}
