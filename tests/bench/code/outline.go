// Prints the path, name and first line of each function and type under a folder, by Go's own parser.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	files := token.NewFileSet()
	err := filepath.WalkDir(os.Args[1], func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				fmt.Printf("%s\t%s\t%d\n", path, node.Name, files.Position(node.Pos()).Line)
			case *ast.TypeSpec:
				fmt.Printf("%s\t%s\t%d\n", path, node.Name, files.Position(node.Pos()).Line)
			}
			return true
		})
		return err
	})
	if err != nil {
		panic(err)
	}
}
