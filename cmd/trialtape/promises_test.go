package main

import (
	"cmp"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/trialtape/trialtape/internal/testenv"
)

var promise = flag.Bool("promise", false, "add new names to testdata/promises.txt")

// eachSourceFile leaves out tests.
func eachSourceFile(t *testing.T, visit func(folder string, file *ast.File)) {
	root := testenv.ModuleRoot(t)
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			visit(path.Dir(name), testenv.Must(parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, 0)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// signature leaves out the names of parameters, which may change.
func signature(expression ast.Expr) string {
	function, ok := expression.(*ast.FuncType)
	if !ok {
		return types.ExprString(expression)
	}
	list := func(fields *ast.FieldList) string {
		var all []string
		for _, field := range cmp.Or(fields, &ast.FieldList{}).List {
			all = append(all, slices.Repeat([]string{signature(field.Type)}, max(1, len(field.Names)))...)
		}
		return "(" + strings.Join(all, ", ") + ")"
	}
	return "func" + list(function.Params) + list(function.Results)
}

func exportedNames(file *ast.File) (names []string) {
	members := func(owner string, fields *ast.FieldList) {
		for _, field := range fields.List {
			for _, name := range field.Names {
				names = append(names, owner+"."+name.Name+" "+signature(field.Type))
			}
		}
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			owner := ""
			if node.Recv != nil {
				owner = strings.TrimPrefix(signature(node.Recv.List[0].Type), "*") + "."
			}
			if owner == "" || ast.IsExported(owner) {
				names = append(names, owner+node.Name.Name+" "+signature(node.Type))
			}
			return false
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
			if object, ok := node.Type.(*ast.StructType); ok {
				members(node.Name.Name, object.Fields)
			} else if methods, ok := node.Type.(*ast.InterfaceType); ok {
				members(node.Name.Name, methods.Methods)
			}
		}
		return true
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// printing lists the packages whose JSON tags reach a command's output.
var printing = strings.Fields(`cmd/trialtape cassettes cassettes/convert cassettes/sign replay grader grader/stats grader/audit
	internal/scorecard internal/whatif internal/lint internal/leads internal/diagnosis internal/cost`)

func jsonFields(file *ast.File) (names []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		if field, ok := node.(*ast.Field); ok && field.Tag != nil {
			if name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ","); name != "" && name != "-" {
				names = append(names, name)
			}
		}
		return true
	})
	return names
}

func TestPromisesAreKept(t *testing.T) {
	var offered []string
	for _, command := range quietRoot().Commands() {
		offered = append(offered, "command "+command.Name())
		command.Flags().VisitAll(func(f *pflag.Flag) {
			offered = append(offered, strings.TrimSuffix("flag "+command.Name()+" --"+f.Name+" -"+f.Shorthand, " -"))
		})
	}
	eachSourceFile(t, func(folder string, file *ast.File) {
		for _, name := range jsonFields(file) {
			if slices.Contains(printing, folder) {
				offered = append(offered, "json "+folder+" "+name)
			}
		}
		for _, name := range exportedNames(file) {
			if !strings.Contains(folder, "internal") && file.Name.Name != "main" {
				offered = append(offered, "go "+folder+" "+name)
			}
		}
	})
	list := filepath.Join("testdata", "promises.txt")
	promised := strings.FieldsFunc(string(testenv.Must(os.ReadFile(list))), func(c rune) bool { return c == '\n' })
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(offered, promised...))))
	if *promise {
		testenv.Must(0, os.WriteFile(list, []byte(strings.Join(all, "\n")+"\n"), 0o666))
	} else if len(all) > len(promised) {
		t.Errorf("%d names are new; if they are to be kept for good, run this test with -promise", len(all)-len(promised))
	}
}

func TestImportsRunOneWay(t *testing.T) {
	unknownTo := map[string][]string{
		"proxy":     {"cassettes/dialect", "cassettes/trials", "replay", "grader", "domains"},
		"cassettes": {"proxy", "replay", "grader", "domains"},
		"replay":    {"grader", "domains"},
		"domains":   {"cassettes", "proxy", "replay", "grader", "net/http"},
		"grader":    {"proxy", "replay"},
	}
	eachSourceFile(t, func(folder string, file *ast.File) {
		top, _, _ := strings.Cut(folder, "/")
		for _, spec := range file.Imports {
			imported := strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/trialtape/trialtape/")
			isSDK := strings.Contains(imported, "openai-go") || strings.Contains(imported, "anthropic-sdk")
			if isSDK || slices.ContainsFunc(unknownTo[top], func(prefix string) bool { return strings.HasPrefix(imported, prefix) }) {
				t.Errorf("%s imports %s", folder, imported)
			}
		}
	})
}
