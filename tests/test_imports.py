from graphlib import CycleError, TopologicalSorter

import grimp
from twisted.trial.unittest import SynchronousTestCase

from tests.support.paths import ROOT


class Imports(SynchronousTestCase):
    def test_there_is_no_cycle_even_for_the_type_checker(self):
        graph = grimp.build_graph("gameserv", cache_dir=None)
        imports = {m: graph.find_modules_directly_imported_by(m) for m in graph.modules}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as cycle:
            self.fail(" <- ".join(cycle.args[1]))

    def test_at_most_four_modules_are_loose(self):
        self.assertLessEqual(len(list(ROOT.glob("gameserv/*.py"))), 4)
