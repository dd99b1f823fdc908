import pytest

import workbench


@pytest.mark.parametrize("search", [None, "engine"])
def test_a_term_helps_and_its_opposite_harms_and_one_of_no_weight_changes_nothing(search):
    def row(weight):
        orderer = workbench.orderer("modern", set={"rule.good-captures.add.material_gain": weight})
        return (
            workbench.influence(orderer, depth=4, limit=30, search=search).frame.set_index("term").loc["material_gain"]
        )

    right, wrong, idle = row(100), row(-100), row(0)
    assert right.nodes > right.changed >= right.better + right.worse and right.better > 2 * right.worse
    assert wrong.worse > 2 * wrong.better and idle.nodes > 0 == idle.changed


def test_an_orderer_without_terms_is_refused():
    with pytest.raises(workbench.InputError, match="none: none of its rules adds a term"):
        workbench.influence("none")
