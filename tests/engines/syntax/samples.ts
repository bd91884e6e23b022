// Small projects in which each line that uses the asked symbol ends in a comment that says how: `=call`, `=import`,
// `=implementation` or `=other`, with `?` after it where it cannot be told from a namesake. No other line may be listed.

export const PROJECTS = {
  "TypeScript: a method, by its receiver": {
    symbol: "Store.save",
    "store.ts": `export interface Saver { save(): void } // =other
export function visit(each: (draft: Draft, store: Store) => void) {}
export class Store implements Saver {
  save(): void {}
  flush() { this.save(); } // =call
}
export class Cached extends Store {
  save() { // =implementation
    super.save(); // =call
  }
}
export class Draft { save() {} }
export function open(): Promise<Store> { return null!; }`,
    "use.tsx": `import { Draft, open, visit, type Saver, Store as Base } from "./store.js";
// store.save() in a comment
class App {
  constructor(private store: Base, private draft: Draft, private all: Base[]) {}
  async run(saver: Saver, anything) {
    this.store.save(); // =call
    this.draft.save("store.save()");
    (await open()).save(); // =call
    saver.save(); // =call
    anything.save(); // =call?
    anything.save("too", "many");
    visit((draft) => draft.save());
    visit((_, store) => store.save()); // =call
    this.all.forEach((one) => one.save()); // =call
    const { save } = this.store; // =other
    return <a onClick={this.store.save} />; // =other
  }
}`,
  },
  "TypeScript: a function, through renames, barrels, aliases and default exports": {
    symbol: "pay.ts:charge",
    "tsconfig.json": `{ /* note */ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }`,
    "package.json": `{ "dependencies": { "stripe": "1" } }`,
    "src/pay.ts": "export default function charge() {}\nexport { charge }; // =import",
    "src/battery.ts": "export function charge() {}\ncharge();",
    "src/index.ts": `export { charge as bill } from "./pay"; // =import\nexport * from "./battery";`,
    "a.ts": `import { bill as take, charge } from "@/index"; // =import
take(); // =call
charge();
function f(take) { take(); }`,
    "b.ts": `import any from "./src/pay"; // =import
import * as pay from "./src/pay";
import { charge } from "stripe";
any(); // =call
\`\${pay.charge()}\`; // =call
charge();`,
  },
  JavaScript: {
    symbol: "charge",
    "pay.js": "function charge() {}\nmodule.exports = { charge }; // =other",
    "a.js": `const { charge: take } = require("./pay"); // =import
const pay = require("./pay");
take(); // =call
pay.charge(); // =call`,
  },
  Python: {
    symbol: "Store.save",
    "app/__init__.py": "from .store import Store as Shop",
    "app/store.py": `class Store:
    def save(self):
        """self.save()"""
    def flush(self):
        self.save()  # =call
class Draft:
    def save(self): self.save()`,
    "use.py": `import app
from app.store import Draft
class Cached(app.Shop):
    def __init__(self, inner: "app.Shop | None", other: app.Shop):
        self.draft = Draft()
        self.other = other
    def save(self, anything):  # =implementation
        super().save()  # =call
        self.draft.save()
        self.other.save()  # =call
        anything.save()  # =call?`,
  },
  Go: {
    symbol: "Store.Save",
    "go.mod": "module example.com/shop",
    "store/store.go": `package store
type Saver interface { Save() }
type Store struct{}
type Draft struct{}
func Open() (*Store, error) { return nil, nil }`,
    "store/save.go": "package store\nfunc (s *Store) Save() {}\nfunc (d Draft) Save() { d.Save() }",
    "main.go": `package main
import db "example.com/shop/store"
type App struct {
	*db.Store
	drafts []db.Draft
}
func (a App) run(saver db.Saver) {
	s, _ := db.Open()
	s.Save() // =call
	a.Save() // =call
	saver.Save() // =call
	for _, s := range a.drafts { s.Save() }
}`,
  },
  "Go: the types that satisfy an interface": {
    symbol: "Saver",
    "a.go": `package a
type Saver interface { Save(); Load() }
type Store struct{} // =implementation
func (Store) Save() {}
func (Store) Load() {}
type Draft struct{}
func (Draft) Save() {}
var s Saver // =other`,
  },
  Rust: {
    symbol: "Store::save",
    "src/store.rs": `pub struct Store;
pub struct Draft;
impl Store {
    pub fn new() -> Self { Store }
    pub fn save(&self) {}
    fn flush(&self) { self.save() } // =call
}
impl Draft { pub fn save(&self) { self.save() } }`,
    "src/main.rs": `use crate::store::{Draft, Store as Shop};
fn main(draft: &Draft) {
    let shop = Shop::new();
    shop.save(); // =call
    draft.save();
    println!("save {}", shop.save()); // =call
}`,
  },
  Java: {
    symbol: "a.Store.save",
    "a/Store.java": "package a;\npublic class Store {\n  void save() {}\n  void flush() { save(); } // =call\n}",
    "b/Store.java": "package b;\npublic class Store { void save() { save(); } }",
    "c/App.java": `package c;
import a.Store;
class App extends Store {
  private Store inner;
  @Override
  void save() { // =implementation
    inner.save(); // =call
    new b.Store().save();
  }
}`,
  },
  C: {
    symbol: "charge",
    "pay.h": "int charge(int n);\n#define TWICE(n) charge(2 * n) /* =call */",
    "pay.c": `int charge(int n) { return n; }
int order(void) { return charge(1); } // =call
int other(int charge) { puts("charge()"); return charge; }
int (*hook)(int) = charge; // =other`,
  },
  "C++": {
    symbol: "Store::save",
    "store.h":
      "namespace shop {\nclass Store { public: void save(); void flush(); };\nstruct Draft { void save(); };\n}",
    "store.cpp": `namespace shop {
void Store::save() {}
void Store::flush() { save(); } // =call
}
void run(shop::Store *store, shop::Draft &draft) {
  store->save(); // =call
  draft.save();
}`,
  },
  "C#": {
    symbol: "Store.Save",
    "Store.cs":
      "namespace Shop;\nclass Store {\n public void Save() {}\n void Flush() => this.Save(); // =call\n}\nclass Draft { public void Save() {} }",
    "App.cs": `using Shop;
class App {
  void Run(Draft draft) {
    var store = new Store();
    store?.Save(); // =call
    draft.Save();
  }
}`,
  },
  Ruby: {
    symbol: "Store#save",
    "store.rb":
      "class Store\n  def save; end\n  def flush\n    save # =call\n  end\nend\nclass Draft\n  def save; save; end\nend",
    "app.rb":
      "def run(anything)\n  store = Store.new\n  store.save # =call\n  Draft.new.save\n  anything.save # =call?\nend",
  },
  PHP: {
    symbol: "Store::save",
    "Store.php":
      "<?php\nnamespace Shop;\nclass Store {\n function save() {}\n function flush() { $this->save(); } // =call\n}\nclass Draft { function save() {} }",
    "App.php": `<?php
use Shop\\Store as Base;
use Shop\\Draft;
class App {
  function __construct(private Base $store) {}
  function run(Draft $draft) {
    $this->store->save(); // =call
    $draft->save();
  }
}`,
  },
  shell: {
    symbol: "charge",
    "pay.sh": "charge() { :; }",
    "run.sh": `. ./pay.sh\n# charge\necho "charge"\ntotal=$(charge 1) # =call\ntrap charge EXIT # =other`,
  },
};

/** Files, each with `kind label first-last` of its symbols. */
export const OUTLINES = {
  "a.ts": [
    "@sealed\nexport class A {\n  size = 1;\n  @log\n  run() {\n    const local = 1;\n  }\n}\nexport const f = () => {\n};\ntype T = 1;",
    ["class A 1-8", "field A.size 3-3", "method A.run 4-7", "function f 9-10", "type T 11-11"],
  ],
  "a.py": [
    'class A:\n    """def no(): pass"""\n    @property\n    def f(self):\n        def g(): pass\n\nX = 1\nX = 2',
    ["class A 1-5", "method A.f 4-5", "function A.f.g 5-5", "variable X 7-7"],
  ],
  "a.go": [
    "package a\ntype (\n\tA struct{}\n\tB interface{ f() }\n)\nfunc (a *A[T]) g() {\n}",
    ["struct A 3-3", "interface B 4-4", "method B.f 4-4", "method A.g 6-7"],
  ],
  "a.rs": ["trait T { fn f(); }\nimpl T for A {\n  fn f() {}\n}", [
    "trait T 1-1",
    "method T.f 1-1",
    "impl A 2-4",
    "method A.f 3-3",
  ]],
  "a.java": ["record A(int x) {\n  void f(int y) {}\n}", ["class A 1-3", "field A.x 1-1", "method A.f 2-2"]],
  "a.c": ["typedef struct {\n  int x;\n} A;\nstatic char *\nf(void) {}", [
    "struct A 1-3",
    "field A.x 2-2",
    "function f 4-5",
  ]],
  "a.cpp": ["template <class T>\nclass A { void f(); };\nvoid A::f() {}", [
    "class A 1-2",
    "method A.f 2-2",
    "method A.f 3-3",
  ]],
  "macros.h": [
    "class API_EXPORT A {\n  int f() const LOCKS_EXCLUDED(m) {\n    if (ok()) LOG_ALL(m);\n  }\n  int n GUARDED_BY(m);\n};\nAPI_EXPORT void  (g) (int);",
    ["class A 1-6", "method A.f 2-4", "field A.n 5-5", "function g 7-7"],
  ],
  "a.cs": ["namespace N {\n interface I { int P { get; } }\n}", [
    "module N 1-3",
    "interface N.I 2-2",
    "field N.I.P 2-2",
  ]],
  "a.rb": ["module M\n  class A\n    def self.f; end\n  end\nend", [
    "module M 1-5",
    "class M.A 2-4",
    "method M.A.f 3-3",
  ]],
  "a.php": ["<?php\ntrait T {\n  function f() {}\n}", ["trait T 2-4", "method T.f 3-3"]],
  "a.sh": ["X=1\nf() {\n  local y=2\n}", ["variable X 1-1", "function f 2-4"]],
  "broken.js": ["function f() {}\nlet = = ;\n\nclass A { g() {} }\n/*\n\nfunction no() {}\n*/", [
    "function f 1-1",
    "class A 4-4",
    "method A.g 4-4",
  ]],
};
