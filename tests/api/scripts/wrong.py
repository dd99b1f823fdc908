"""A user's mistakes, each marked with the code of mypy's complaint."""

import workbench

workbench.tune("quickstart", sampeler="tpe")  # call-arg
workbench.compare("classical", "modern", dpeth=3)  # call-overload
workbench.compare("none", "hash", "killers", "modern", dpeth=3)  # call-overload
workbench.compare("classical", "modern", limit="100")  # call-overload
workbench.check_positions("train", "test", limt=3)  # call-overload
print(workbench.tune("quickstart").best.read_text())  # union-attr
print(workbench.compare("classical", "modern").findings.rivals["modern"].pooled.nodes.ration)  # attr-defined
workbench.count("classical", depth=4.5)  # arg-type
workbench.count("classical", limit="100")  # arg-type
workbench.count(7)  # arg-type
workbench.count("classical", positions=7)  # arg-type
workbench.compair("classical", "modern")  # attr-defined
print(workbench.compare("classical", "modern").frames)  # attr-defined
print(workbench.compare("classical", "modern").counts.total)  # attr-defined
print(workbench.train().bets)  # attr-defined
print(workbench.match("classical", "modern").game)  # attr-defined
workbench.orderer("classical").with_terms("see")  # attr-defined


@workbench.term
def deep(node: workbench.Node, move: workbench.Move) -> int:
    ply = node.plie  # attr-defined
    return ply + move.victum  # attr-defined
