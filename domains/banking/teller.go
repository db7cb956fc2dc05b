package banking

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trialtape/trialtape/domains"
	"github.com/trialtape/trialtape/domains/py"
)

// A teller carries out one call. Its variables are the call's arguments and whatever the tool adds.
type teller struct {
	env   *domains.Env
	tool  string
	vars  *py.Dict
	loose bool // the answer is not in the reference's words
}

// An answer ends a call early. Most refusals here are ordinary text, with no error flag.
type answer string

// tool declares a tool. params is "name name:type name:type=default", with defaults in JSON and text as the usual type.
func tool(kind domains.Kind, name, params string, do func(*teller) string) domains.Tool {
	t := domains.Tool{Name: name, Kind: kind, Mutates: kind == domains.Write, Description: title(name) + "."}
	for _, spec := range strings.Fields(params) {
		spec, fallback, optional := strings.Cut(spec, "=")
		name, kind, _ := strings.Cut(spec, ":")
		value, _ := py.Parse([]byte(fallback)) // nil where there is none
		t.Params = append(t.Params, domains.Param{Name: name, Type: cmp.Or(kind, "string"), Optional: optional, Default: value})
	}
	t.Run = func(env *domains.Env, args *py.Dict) (result py.Value, _ error) {
		b := &teller{env: env, tool: name, vars: args}
		defer func() {
			raised := recover()
			if early, ok := raised.(answer); ok {
				result = string(early)
			} else if raised != nil {
				panic(raised)
			}
			if b.loose {
				result = domains.Paraphrase(result.(string))
			}
		}()
		return b.fill(do(b)), nil
	}
	return t
}

func write(name, params string, do func(*teller) string) domains.Tool {
	return tool(domains.Write, name, params, do)
}

func read(name, params string, do func(*teller) string) domains.Tool {
	return tool(domains.Read, name, params, do)
}

const today = "11/14/2025"

func (b *teller) get(name string) py.Value {
	switch name {
	case "today":
		return today
	case "tool":
		return b.tool
	}
	return b.vars.Peek(name)
}

// set takes names and values in turn.
func (b *teller) set(pairs ...py.Value) {
	for pair := range slices.Chunk(pairs, 2) {
		b.vars.Set(pair[0].(string), pair[1])
	}
}

func (b *teller) is(name string) bool { return py.Truth(b.get(name)) }

var slot = regexp.MustCompile(`\{(\w+)(:\w+)?\}`)

// fill puts variables into a template: {name}, {name:money} with two decimals, or {name:title}.
func (b *teller) fill(template string) string {
	return slot.ReplaceAllStringFunc(template, func(match string) string {
		name, form, _ := strings.Cut(match[1:len(match)-1], ":")
		switch form {
		case "money":
			return money(b.get(name))
		case "title":
			return title(text(b.get(name)))
		}
		return py.Str(b.get(name))
	})
}

func (b *teller) reply(template string) { panic(answer(b.fill(template))) }

// require refuses with the template unless the condition holds.
func (b *teller) require(holds bool, template string) {
	if !holds {
		b.reply("Error: " + template)
	}
}

const missing = "Missing required parameters."

// need refuses if any of the variables is empty, or for a name that ends in ?, null.
func (b *teller) need(names, template string) {
	for _, name := range strings.Fields(names) {
		name, mayBeEmpty := strings.CutSuffix(name, "?")
		b.require(b.is(name) || mayBeEmpty && b.get(name) != nil, template)
	}
}

// needListed is need with the refusal that names them all, in a frame such as "(%s)".
func (b *teller) needListed(names, frame string) {
	b.need(names, "Missing required parameters"+fmt.Sprintf(frame, strings.Join(strings.Fields(strings.ReplaceAll(names, "?", "")), ", "))+".")
}

// The two frames of needListed.
const (
	inBrackets = " (%s)"
	asRequired = ". Required: %s"
)

func among(value py.Value, choices string) bool {
	text, isText := value.(string)
	return isText && slices.Contains(strings.Fields(choices), text)
}

func (b *teller) choose(name, choices string) {
	b.require(among(b.get(name), choices), "Invalid "+name+". Must be one of: "+py.Repr(py.Strings(strings.Fields(choices)...)))
}

// number converts a variable as float() does, and refuses with the template if it cannot.
func (b *teller) number(name, template string) float64 {
	var value float64
	b.require(py.Try(func() { value = toFloat(b.get(name)) }) == nil, template)
	b.set(name, value)
	return value
}

// digest returns hex digits that follow from a filled template. Ids are made so, and a repeated call therefore collides.
func (b *teller) digest(template string, digits int) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(b.fill(template))))[:digits]
}

// joinable raises for a part of an id that is not text, in the ids that the reference makes with str.join.
func (b *teller) joinable(names string) {
	for _, name := range strings.Fields(names) {
		py.As[string](b.get(name))
	}
}

// pick makes a record of variables: "name", "name=variable", or "name:LITERAL".
func (b *teller) pick(fields string) *py.Dict {
	record := py.NewDict()
	for _, field := range strings.Fields(fields) {
		if name, literal, found := strings.Cut(field, ":"); found {
			record.Set(name, literal)
		} else {
			name, variable, _ := strings.Cut(field, "=")
			record.Set(name, py.Clone(b.get(cmp.Or(variable, name))))
		}
	}
	return record
}

// update sets the fields of pick in a record.
func (b *teller) update(record *py.Dict, fields string) {
	for name, value := range b.pick(fields).PeekAll() {
		record.Set(name, value)
	}
}

// executed is the part of an answer that repeats the call.
func (b *teller) executed(fields string) string {
	b.set("arguments_json", py.Format{Indent: 2}.Dumps(b.pick(fields)))
	return "\n\nExecuted: {tool}\nArguments: {arguments_json}\n"
}

// when returns text only if the condition holds.
func when(condition bool, text string) string { return either(condition, text, "") }

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func bullets(lines ...string) string { return "\n  - " + strings.Join(lines, "\n  - ") }

// text raises as a string's method would on another type.
func text(value py.Value) string {
	s, ok := value.(string)
	if !ok {
		py.Raise("AttributeError", "'%s' object is not text", py.TypeName(value))
	}
	return s
}

func title(name string) string {
	words := strings.Split(strings.ToLower(name), "_")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:min(1, len(word))]) + word[min(1, len(word)):]
	}
	return strings.Join(words, " ")
}

// money raises ValueError for text, which a wrapper lets through, and TypeError for the rest, which it catches.
func money(value py.Value) string {
	if _, isText := value.(string); isText {
		py.Raise("ValueError", "Unknown format code 'f' for object of type 'str'")
	}
	return strings.NewReplacer("NaN", "nan", "+Inf", "inf", "Inf", "inf").Replace(strconv.FormatFloat(py.Float(value), 'f', 2, 64))
}

var floatText = regexp.MustCompile(`(?i)^[+-]?((\d+(_\d+)*\.?(\d+(_\d+)*)?|\.\d+(_\d+)*)(e[+-]?\d+)?|inf|infinity|nan)$`)

func toFloat(value py.Value) float64 {
	s, isText := value.(string)
	if !isText {
		return py.Float(value)
	}
	if s = strings.TrimSpace(s); !floatText.MatchString(s) {
		py.Raise("ValueError", "could not convert string to float: %s", py.Repr(value))
	}
	number, _ := strconv.ParseFloat(strings.ReplaceAll(s, "_", ""), 64) // out of range is infinity in Python too
	return number
}

// positive raises TypeError for what is not a number.
func positive(value py.Value) bool { return py.Less(0, value) }
