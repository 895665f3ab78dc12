"""A user who does anything at any time, and has the figures on show checked after each action."""

from collections import Counter, deque

from PySide6.QtWidgets import QApplication

from tests.gui.random_actions import OWN_PAGES, RandomActions

_LONGEST_STINT = 40  # actions after opening a file, so that a long run sets up many studies
_MOST_ATTEMPTS = 300
_MOST_STRAYS = 3  # actions in another kind of study, before a file is opened anew


class RandomUser(RandomActions):
    """`actions` counts what was done in each kind of study, and `latest` names the last few, to explain a failure."""

    def __init__(self, window, settle, folder, seed):
        super().__init__(window, settle, folder, seed)
        self.exceptions = []  # those that the event loop has caught
        self.actions = Counter()
        self.latest = deque(maxlen=25)
        self._deck = []

    def work_on(self, kind, actions):
        """Does this many actions in all in studies of one kind, from opening a file to reopening what was saved."""
        self.prompts.kind = kind
        wanted = self.actions[kind] + actions
        while (left := wanted - self.actions[kind]) > 0:
            ending = [self.own_edit, self.undo, self.save_and_reopen]
            self._act(self.set_up)
            self._act(self.own_edit)
            strays = 0
            for _ in range(min(left - 2 - len(ending), _LONGEST_STINT)):
                if strays > _MOST_STRAYS or not self.window.session.is_open:
                    break
                self._act(self._next_action())
                if self._kind_on_show() != kind:
                    strays += 1
            for action in ending:
                if self.window.session.has_test:
                    self._act(action)

    def use_every_feature(self):
        """Goes on until each has been in use at a check, which chance and workers' timing may have prevented."""
        ways_to = {
            "Panel": [self.further_menu],
            "Strategy": [self.further_menu],
            "with steps": [self.step],
            "zone": [self.zone],
            "another reading": [self.zone, self.reading],
            "groups": [self.groups],
            "clusters": [self.cluster],
            "a later threshold": [self.activate],
            "validation": [self.cohort],
        }
        for feature, actions in ways_to.items():
            for attempt in range(1, _MOST_ATTEMPTS):
                if self.checker.checked[feature]:
                    break
                if attempt % 10 == 0 or not self.window.session.has_test:  # This study may not allow it.
                    self._act(self.set_up)
                self._act(self.random.choice(actions))
            assert self.checker.checked[feature], feature

    def _next_action(self):
        """Deals from a shuffled deck, so that even a short run does some of everything."""
        if not self._deck:
            self._deck = [
                *[self.open, self.cancel, self.criterion, self.data_size, self.study, self.reopen],
                *[self.answer, self.cluster, self.undo, self.new_data, self.kind_of_study],
                *[self.figure, self.reading, self.activate, self.type, self.key, self.card, self.tab] * 2,
                *[self.zone, self.groups, self.cohort] * 3,
                *[self.step, self.further_menu, self.drag] * 4,
                *[self.menu] * 8,
            ]
            self.random.shuffle(self._deck)
        if self._kind_on_show() in OWN_PAGES and self.random.random() < 0.2:
            return self.own_edit
        return self._deck.pop()

    def _act(self, action):
        kind = self._kind_on_show()
        self.latest.append(f"{action.__name__} in {kind}")
        action()
        if self.random.random() < 0.5:
            self.settle()  # otherwise the next action meets background work
        QApplication.processEvents()
        if self.exceptions:
            _, error, _ = self.exceptions[0]
            raise error
        self.actions[self._kind_on_show() or kind] += 1
        has_checked = self.checker.check()
        # On a page without such figures, it mostly turns back to where they are.
        if not has_checked and self.window.session.has_test and self.random.random() < 0.7:
            self.window.workspace.pages.show_page(self._kind_on_show() if self.window.session.leader else "roc")
            QApplication.processEvents()
            self.checker.check()
