// Uses that a careless lookup would leave out, because it ends at a library, at a local variable or at nothing. They are
// marked as in samples.ts.

export const UNTRACED_USES = {
  "TypeScript: receivers typed by a library's generic, a union or a base class": {
    symbol: "Store.save",
    "package.json": `{ "dependencies": { "lib": "1" } }`,
    "a.ts": `import type { Mocked } from "lib";
export class Store extends Error { save() {} }
class Draft { save() {} }
class Result<T> { store: Store }
type Either = Draft | Store;
function f(a: Mocked<Store>, b: ReturnType<typeof open>, c: Either, d: Error, e: Result<Draft>, url: URL) {
  a.save(); // =call?
  b.save(); // =call?
  c.save(); // =call?
  if (d instanceof Store) d.save(); // =call?
  e.store.save(); // =call
  url.save();
}`,
  },
  "TypeScript: a function that is handed out in an object": {
    symbol: "refresh",
    "hook.ts": "export function useList() {\n  function refresh() {}\n  return { refresh }; // =other\n}",
    "a.ts": `import { useList } from "./hook";\nuseList().refresh(); // =call?`,
  },
  "TypeScript: a function of a module that is loaded at run time, or imported by a bundler": {
    symbol: "sendMail",
    "mail.ts": "export function sendMail() {}",
    "a.ts": `import "x";\nimport y from "y";\n(await load()).sendMail(); // =call?\nsendMail(); // =call?`,
  },
  "TypeScript: a constructor, which subclasses call": {
    symbol: "Store.constructor",
    "a.ts": "class Store { constructor() {} }\nclass Cached extends Store {} // =implementation\nnew Store(); // =call",
  },
  "JavaScript: CommonJS exports": {
    symbol: "pay.js:charge",
    "pay.js": "module.exports = function charge() {};",
    "a.js": `const take = require("./pay"); // =import\ntake(); // =call`,
  },
  "JavaScript: a module's calls of its own exports": {
    symbol: "charge",
    "pay.js": "exports.charge = function () {};\nexports.charge(); // =call\nmodule.exports.charge(); // =call",
  },
  "JavaScript: variables that are assigned again": {
    symbol: "Store.save",
    "a.js": `class Store { save() {} }
class Draft { save() {} }
let shared = new Draft();
function f() {
  let one = new Draft();
  one = shared = new Store();
  one.save(); // =call?
  shared.save(); // =call?
}`,
  },
  "Python: open types, second assignments, context managers and closures": {
    symbol: "Store.save",
    "a.py": `from typing import Any, Callable, Iterator, TypeVar, Union
T = TypeVar("T")
class Store:
    def save(self): pass
class Draft:
    def save(self): pass
def opened() -> Iterator[Store]: pass
class App:
    def __init__(self):
        self.target = Draft()
    def run(self, a: Any, b: T, c: Union[Draft, Store], d: Callable[[], Store], text: str):
        self.target = Store()
        self.target.save()  # =call?
        a.save()  # =call?
        b.save()  # =call?
        c.save()  # =call?
        d().save()  # =call?
        text.save()
        with opened() as e:
            e.save()  # =call?
        def later():
            late.save()  # =call
        late = Store()`,
  },
  "Python: a field that has the name of its type": {
    symbol: "kinds.py:date",
    "kinds.py": "class date: pass",
    "a.py": "from kinds import date  # =import\nclass Row:\n    date: date = None  # =other?",
  },
  "Go: embedded fields, anonymous structs and generics": {
    symbol: "Store.Save",
    "go.mod": "module example.com/shop",
    "a.go": `package a
import ("bytes"; "slices"; "sync/atomic")
type Store struct{}
func (*Store) Save() {}
type App struct{ *Store }
func run(a App, p atomic.Pointer[Store], all []Store, b bytes.Buffer) {
	a.Store.Save() // =call
	p.Load().Save() // =call?
	slices.Clone(all)[0].Save() // =call?
	for _, test := range []struct{ store Store }{} {
		test.store.Save() // =call?
	}
	b.Save()
}`,
  },
  "Go: a constant as the key of a library's map": {
    symbol: "Accept",
    "a.go": `package a\nimport "net/http"\nconst Accept = "a"\nvar h = http.Header{Accept: nil} // =other?`,
  },
  "Go: a package that is not named for its folder": {
    symbol: "Open",
    "go.mod": "module example.com/shop",
    "shop-sdk/a.go": "package sdk\nfunc Open() {}",
    "main.go": `package main\nimport "example.com/shop/shop-sdk"\nfunc main() { sdk.Open() } // =call?`,
  },
  "Rust: patterns, options, guards and macros": {
    symbol: "Store::save",
    "src/lib.rs": `pub struct Store;
impl Store { pub fn save(&self) {} }
fn run(app: App, guard: MutexGuard<Store>, maybe: Option<Store>, text: String) {
    let App { store } = app;
    store.save(); // =call?
    guard.save(); // =call?
    maybe.unwrap().save(); // =call
    let mut late = None;
    late.unwrap().save(); // =call?
    Vec::new().pop().unwrap().save(); // =call?
    text.save();
}
macro_rules! check { () => { made.save() } } // =call?`,
  },
  "Rust: a trait's method on a library's type": {
    symbol: "Shout::shout",
    "src/lib.rs": `trait Shout { fn shout(&self); }
impl Shout for String { fn shout(&self) {} } // =implementation
fn run(text: String) { text.shout() } // =call?`,
  },
  "Rust: a field in shorthand": {
    symbol: "Point::x",
    "src/lib.rs": `struct Point { x: u8 }
fn new(x: u8) -> Point {
    Point { x } // =other
}
fn get(p: Point) -> u8 {
    let Point { x } = p; // =other
    x
}`,
  },
  "Rust: a constant in a format string": {
    symbol: "LIMIT",
    "src/lib.rs":
      `const LIMIT: u8 = 1;\nfn f() { println!("at most {LIMIT}"); } // =other\nfn g() { println!("LIMIT"); }`,
  },
  "Java: library results, generated getters, anonymous classes and locals": {
    symbol: "Store.save",
    "Store.java": `class Store {
  boolean save() { return true; }
  void run(Map.Entry<String, Store> entry, Order order, Result<Order> result, String text) {
    entry.getValue().save(); // =call?
    order.getStore().save(); // =call?
    result.value.save(); // =call?
    text.save();
    boolean save = false;
    save(); // =call
  }
}
@Data class Order { Store store; }
class Result<T> { Store value; }`,
    "App.java": `class App {
  Store made = new Store() {
    boolean save() { return false; } // =implementation
    void flush() { save(); } // =call?
  };
}`,
  },
  "Java: an enum's constant in a switch and in imports": {
    symbol: "Color.RED",
    "a/Color.java": "package a;\npublic enum Color { RED }",
    "b/A.java": "package b;\nclass A { void f(a.Color c) {\n  switch (c) { case RED: } // =other\n} }",
  },
  "Java: a field of the outer class, beside a method of that name": {
    symbol: "Tree.size",
    "Tree.java":
      "class Tree {\n  int size;\n  class Keys {\n    int size() {\n      return size; // =other?\n    }\n  }\n}",
  },
  "Java: an anonymous subclass": {
    symbol: "Store",
    "A.java":
      "class Store {}\nclass A {\n  Object a = new Store() {}; // =implementation\n  Object b = new Store(); // =call\n}",
  },
  "Java: a class in the path of an import": {
    symbol: "Color",
    "a/Color.java": "package a;\npublic enum Color { RED }",
    "b/A.java": "package b;\nimport static a.Color.RED; // =import",
  },
  "C: a prototype in the calling file": {
    symbol: "pay.c:charge",
    "pay.c": "int charge(int n) { return n; }",
    "a.c": "extern int charge(int);\nint f(void) { return charge(1); } // =call",
    "b.c": "static int charge(int n) { return charge(n); }",
  },
  "C: a constant of a named enum in a typedef": {
    symbol: "ADD",
    "op.h": "typedef enum Op { ADD } Op;",
    "a.c": "int f(void) { return ADD; } // =other",
  },
  "C: a struct and a variable of one name": {
    symbol: "node",
    "a.c": "struct node { int n; };\nvoid f(void *node) {\n  struct node *next; // =other\n  free(node);\n}",
  },
  "C++: export macros, test macros and iterators": {
    symbol: "Store::save",
    "store.h": "class SHOP_EXPORT Store {\n public:\n  void save();\n};",
    "a.cc": `void run(Store store, std::pair<int, Store> pair, std::string text) {
  store.save(); // =call
  pair.second.save(); // =call?
  text.save();
}
TEST_F(Store, Saves) { save(); } // =call?`,
  },
  "C: a type that the grammar has as a keyword": {
    symbol: "uint8_t",
    "a.c": "typedef unsigned char uint8_t;\nuint8_t flags; // =other",
  },
  "C++: a macro whose calls read as declarations": {
    symbol: "TEST_F",
    "a.cc": "#define TEST_F(a, b)\nTEST_F(Store, Saves) {} // =call\nstruct A { TEST_F(A, B); }; // =call",
  },
  "C++: an export macro itself": {
    symbol: "SHOP_EXPORT",
    "a.h":
      "#define SHOP_EXPORT\nclass SHOP_EXPORT Store {}; // =other\nSHOP_EXPORT int open(int n); // =other\n// class SHOP_EXPORT A {",
  },
  "C#: an extension method": {
    symbol: "Shout",
    "A.cs": `static class Text { public static void Shout(this string text) {} }
class App { void Run(string text) { text.Shout(); } } // =call?`,
  },
  "C#: an attribute": {
    symbol: "AuditAttribute",
    "A.cs": "class AuditAttribute : Attribute {}",
    "B.cs": "[Audit] class App {} // =other?",
  },
  "C#: a property that has the name of its type, and an alias": {
    symbol: "Color.cs:Color",
    "Color.cs": "enum Color { Red }",
    "Car.cs": "using Colors = System.Lazy<Color>; // =other\nclass Car { public Color Color { get; } } // =other?",
  },
  "Ruby: modules, and a local of the same name": {
    symbol: "Store#save",
    "a.rb": `class Store
  include Flushing
  def save(now); end
  def run(save)
    save(save) # =call
  end
end
module Flushing
  def flush
    self.save(1) # =call?
    save(2) # =call?
  end
end`,
    "b.rb": "module Other\n  def save; end\nend",
  },
  "Ruby: a module that a class holds and includes": {
    symbol: "Request#get?",
    "a.rb":
      "class Request\n  module Helpers\n    def get?; end\n  end\n  include Helpers\nend\nRequest.new.get? # =call\nOther.get?",
  },
  "Ruby: a setter": {
    symbol: "Store#name=",
    "a.rb": "class Store\n  def name=(value); end\nend\nStore.new.name = 1 # =call?",
  },
  "PHP: qualified names and library results": {
    symbol: "Store::save",
    "Store.php": "<?php\nnamespace Shop\\Db;\nclass Store { static function save() {} }",
    "a.php": `<?php
function run(Container $services) {
  \\Shop\\Db\\Store::save(); // =call
  $services->get("store")->save(); // =call?
  $services->save();
}`,
  },
  "shell: a trap, and a local of the same name": {
    symbol: "cleanup",
    "a.sh": `cleanup() { :; }\ntrap 'cleanup 1' EXIT # =other\nf() {\n  local cleanup=1\n  cleanup # =call\n}`,
  },
};
