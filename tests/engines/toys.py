"""One toy engine in several languages. Its nodes are the length of the `position` line, plus 1,000 or 900.

They fall to 900 where its number `KILLER` is over 12. It always plays a1b1, so it suits only `boards`.
"""

from typing import NamedTuple

from tests.engines.test_folders import ENGINE


class Toy(NamedTuple):
    needs: tuple[str, ...]
    files: dict[str, str]
    by_hand: str  # how its author builds it
    command: str  # and starts it


C_WITH_A_LIBRARY = {
    "main.c": ENGINE,
    "order.h": "int killer(void);\n",
    "order.c": "#define KILLER 9 // tune 0..18\nint killer(void) { return KILLER; }\n",
    "Makefile": (
        "mine: main.c liborder.so\n\tcc main.c -L. -lorder -Wl,-rpath,$(CURDIR) -o mine\n"
        "liborder.so: order.c\n\tcc -shared -fPIC order.c -o liborder.so\n"
    ),
}

C_WITH_A_LAUNCHER = {
    "main.c": ENGINE,
    "order.h": "#define KILLER 9 // tune 0..18\nstatic int killer(void) { return KILLER; }\n",
    "Makefile": (
        "start: main.c\n\tmkdir -p bin\n\tcc main.c -o bin/core\n"
        "\tprintf '#!/bin/sh\\nexec %s/bin/core\\n' $(CURDIR) > start\n\tchmod +x start\n"
    ),
}

C_WITH_CMAKE = {
    "main.c": ENGINE,
    "order.h": C_WITH_A_LIBRARY["order.h"],
    "order.c": C_WITH_A_LIBRARY["order.c"],
    "CMakeLists.txt": (
        "cmake_minimum_required(VERSION 3.10)\nproject(mine C)\n"
        "add_library(order SHARED order.c)\nadd_executable(mine main.c)\ntarget_link_libraries(mine order)\n"
    ),
}

GO = {
    "go.mod": "module example.org/mine\n\ngo 1.18\n",
    "generate.go": '//go:build ignore\n\npackage main\n\nfunc main() { println("uciok") }\n',
    "cmd/book/main.go": "package main\n\nfunc main() {}\n",
    "order/order.go": "package order\n\nconst Killer = 9 // tune 0..18\n",
    "cmd/mine/main.go": """package main

import ("bufio"; "fmt"; "os"; "strings"; "example.org/mine/order")

func main() {
    nodes, luck := 1000, 0
    if order.Killer > 12 { nodes = 900 }
    for input := bufio.NewScanner(os.Stdin); input.Scan() && input.Text() != "quit"; {
        switch line := input.Text(); strings.Split(line, " ")[0] {
        case "uci": fmt.Println("uciok")
        case "isready": fmt.Println("readyok")
        case "position": luck = len(line)
        case "go": fmt.Printf("info nodes %d\\nbestmove a1b1\\n", nodes+luck)
        }
    }
}
""",
}

RUST = {
    "Cargo.toml": '[package]\nname = "mine"\nversion = "0.1.0"\nedition = "2021"\ndefault-run = "play"\n',
    "src/lib.rs": "pub const KILLER: usize = 9; // tune 0..18\n",
    "src/bin/book.rs": 'fn main() { println!("uciok") }\n',
    "src/bin/play.rs": """fn main() {
    let nodes = if mine::KILLER > 12 { 900 } else { 1000 };
    let mut luck = 0;
    for line in std::io::stdin().lines().map(Result::unwrap) {
        match line.split(' ').next().unwrap() {
            "uci" => println!("uciok"),
            "isready" => println!("readyok"),
            "position" => luck = line.len(),
            "go" => println!("info nodes {}\\nbestmove a1b1", nodes + luck),
            "quit" => break,
            _ => {}
        }
    }
}
""",
}

JAVA = {
    "src/main/java/org/mine/Order.java": (
        "package org.mine;\nclass Order {\n    static final int KILLER = 9; // tune 0..18\n}\n"
    ),
    "src/main/java/org/mine/Main.java": """package org.mine;
public class Main {
    public static void main(String[] arguments) {
        int nodes = Order.KILLER > 12 ? 900 : 1000, luck = 0;
        for (java.util.Scanner input = new java.util.Scanner(System.in); input.hasNextLine();) {
            String line = input.nextLine();
            if (line.equals("uci")) System.out.println("uciok");
            if (line.equals("isready")) System.out.println("readyok");
            if (line.startsWith("position")) luck = line.length();
            if (line.startsWith("go")) System.out.println("info nodes " + (nodes + luck) + "\\nbestmove a1b1");
            if (line.equals("quit")) break;
        }
    }
}
""",
}

JAVASCRIPT = {
    "package.json": '{"name": "mine", "version": "0.1.0"}',
    "lib/order.js": "const KILLER = 9; // tune 0..18\nmodule.exports = { KILLER };\n",
    "play.js": """const nodes = require("./lib/order").KILLER > 12 ? 900 : 1000;
let luck = 0;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (line === "uci") console.log("uciok");
  if (line === "isready") console.log("readyok");
  if (line.startsWith("position")) luck = line.length;
  if (line.startsWith("go")) console.log(`info nodes ${nodes + luck}\\nbestmove a1b1`);
  if (line === "quit") process.exit();
});
""",
}

PYTHON = {  # in a folder that is itself named `engine`
    "engine/__init__.py": "",
    "engine/order.py": "KILLER = 9  # tune 0..18\n",
    "engine/__main__.py": """import sys
from .order import KILLER

for line in sys.stdin:
    word = line.split()[0]
    if word == "position":
        nodes = len(line) + (900 if KILLER > 12 else 1000)
    elif word == "go":
        print(f"info nodes {nodes}\\nbestmove a1b1", flush=True)
    elif word == "quit":
        break
    elif word in ("uci", "isready"):
        print("uciok" if word == "uci" else "readyok", flush=True)
""",
}

TOYS = {
    "c_with_a_library": Toy(("cc", "make"), C_WITH_A_LIBRARY, "make", "./mine"),
    "c_with_a_launcher": Toy(("cc", "make"), C_WITH_A_LAUNCHER, "make", "./start"),
    "c_with_cmake": Toy(("cc", "cmake"), C_WITH_CMAKE, "cmake . && make", "./mine"),
    "go": Toy(("go",), GO, "go build ./cmd/mine", "./mine"),
    "rust": Toy(("cargo",), RUST, "cargo build --release", "../shared-target/release/play"),
    "java": Toy(("javac", "java"), JAVA, "javac -d out src/main/java/org/mine/*.java", "java -cp out org.mine.Main"),
    "javascript": Toy(("node",), JAVASCRIPT, "", "node play.js"),
    "python": Toy(("python3",), PYTHON, "", "python3 -B -m engine"),
}
