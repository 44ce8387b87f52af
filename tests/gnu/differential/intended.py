"""Every intended difference between our answers, under LIBCTF_COMPAT=gnu, and GNU's.

A rule names the queries it covers and, where it can, checks that our answer is the right one.
"""

import re

FIRST_CHILD_ID = 0x80000000

EVERY_RELEASE = []
BEFORE_2_46 = []


def _rule(group, *queries):
    def register(function):
        function.queries = queries
        group.append(function)
        return function

    return register


def find_rule(rules, difference):
    """Returns the rule that allows a difference, or None."""
    query = difference.query
    return next((rule for rule in rules if query in rule.queries and rule(difference)), None)


def _ids(text):
    return [int(number, 16) for number in re.findall(r"\b0x[0-9a-f]+", text or "")]


def _failed(answer):
    return answer is not None and answer.startswith("!")


def _answers_as_its_base(d):
    """For "QUERY TYPE as BASE": our answer is that for BASE, which is itself compared."""
    subject, base = d.question.split()[1::2]
    return subject != base and d.ours == d.our_answer(f"{d.query} {base} as {base}")


@_rule(EVERY_RELEASE, "lookup_by_symbol_name", "arc_lookup_symbol_name")
def listed_symbol_is_found_by_name(d):
    """GNU misses functions in unsorted indexes, and may then find a namesake in the parent."""
    if _ids(d.ours)[:1] != _ids(d.question)[-1:]:
        return False
    entry = f" {d.question.split()[1]}:{d.gnu} "
    lists = (f" {d.our_answer(f'symbol_next {functions}')}" for functions in (0, 1))
    return d.gnu == "!NOTYPEDAT" or not (_failed(d.gnu) or any(entry in text for text in lists))


@_rule(EVERY_RELEASE, "lookup_by_symbol", "arc_lookup_symbol", "func_info,args")
def listed_symbol_is_found_by_index(d):
    """The same fault. Our answer must be the type of a function that GNU lists too."""
    if d.gnu != "!NOTYPEDAT" or _failed(d.ours):
        return False
    found = d.our_answer(d.question.replace(d.query, "lookup_by_symbol"))
    if d.query == "arc_lookup_symbol":
        return d.ours.split()[0] == found
    if d.query == "func_info,args":
        return d.ours == d.our_answer(f"func_type_info,args {found}")
    return _ids(found)[0] in _ids(d.our_answer("symbol_next 1"))


@_rule(EVERY_RELEASE, "lookup_by_symbol", "arc_lookup_symbol", "func_info,args")
def nameless_symbol_sets_an_error(d):
    """GNU leaves a stale code, or none."""
    return d.ours == "!NOTYPEDAT" and d.gnu in ("!UNSET", "!NOLABELDATA", "!NEXT_END", "!0")


@_rule(EVERY_RELEASE, "type_pointer", "lookup_by_pointer_name", "lookup_by_odd_name")
def pointer_before_its_target_is_found(d):
    """GNU misses a pointer whose ID is below its target's."""
    found = _ids(d.ours)
    return len(found) == 2 and found[0] < found[1]


def _bare(spelling):
    """GCC records an empty parameter list as a lone ellipsis."""
    return re.sub(r"\b(const|volatile|restrict)\b|\s", "", spelling).replace("(...)", "()")


@_rule(EVERY_RELEASE, "lookup_by_name", "lookup_by_pointer_name", "lookup_by_odd_name")
def c_spelling_is_found(d):
    """GNU reads only a name and stars. What we find must print as the text that was asked."""
    if d.gnu != "!NOTYPE" or d.ours is None or _failed(d.ours):
        return False
    # A function prints the way that C spells a pointer to it, so the target's name counts too.
    return _bare(d.question.split('"')[1]) in map(_bare, d.ours.split('"')[1::2])


@_rule(EVERY_RELEASE, "lookup_by_pointer_name")
def pointer_to_redefined_type_is_not_the_parents(d):
    """GNU answers with a pointer to the parent's type of the same name."""
    base, theirs = _ids(d.question.rpartition('"')[2])[0], _ids(d.gnu)
    return d.ours == "!NOTYPE" and len(theirs) == 2 and theirs[1] < FIRST_CHILD_ID < base


@_rule(EVERY_RELEASE, "member_iter", "member_next", "member_next_recurse", "enum_iter", "enum_next")
def names_come_from_the_owning_dict(d):
    """GNU reads a parent type's names from the strings of the child that refers to it."""
    subject, base = (int(word, 0) for word in d.question.split()[1::2])
    return base < FIRST_CHILD_ID < subject and _answers_as_its_base(d)


@_rule(EVERY_RELEASE, "dump")
def dumped_names_come_from_the_owning_dict(d):
    """The same fault, in the dump of a child's bit-field of a parent's enum."""
    ours, gnu = (re.sub("[{}]", "", text or "").split("\\n") for text in (d.ours, d.gnu))
    chain = re.findall(r"(0x\w+): \(kind", ours[0])
    if ours[0] != gnu[0] or len(ours) != len(gnu) or "[slice" not in ours[0]:
        return False
    listed = d.our_answer(f"enum_next {chain[-1]} as {chain[-1]}") or ""
    dumped = [line.strip().replace(": ", "=") for line in ours[1:-1]]
    crosses = int(chain[-1], 16) < FIRST_CHILD_ID < int(chain[0], 16)
    return crosses and dumped == listed.split()[:-1]


@_rule(EVERY_RELEASE, "enum_iter", "enum_next", "enum_value_missing")
def enum_is_seen_through_slice_and_typedef(d):
    return d.gnu == "!NOTENUM" and _answers_as_its_base(d)


@_rule(EVERY_RELEASE, "type_compat_of_one_function")
def function_is_compatible_with_its_typedef(d):
    return (d.ours, d.gnu) == ("1", "0")


@_rule(EVERY_RELEASE, "lookup_enumerator")
def enumerator_miss_in_parent_sets_an_error(d):
    return (d.ours, d.gnu) == ("!NOENUMNAM", "!UNSET")


@_rule(BEFORE_2_46, "lookup_enumerator", "lookup_enumerator_next", "arc_lookup_enumerator_next")
def function_is_new(d):
    return d.gnu is None


@_rule(BEFORE_2_46, "lookup_by_name_of_enumerator")
def enumerator_names_its_enum(d):
    return d.gnu == "!NOTYPE" and not _failed(d.ours)


@_rule(BEFORE_2_46, "dump")
def hidden_types_are_dumped_in_braces(d):
    return d.ours is not None and re.sub("[{}]", "", d.ours) == d.gnu


@_rule(BEFORE_2_46, "member_info", "member_info_nested")
def nested_member_counts_from_the_outer_type(d):
    """Old releases count from the unnamed member, and do not enter a qualified one."""
    if _failed(d.ours) or not (d.query == "member_info_nested" or d.question.endswith('""')):
        return False
    subject = d.question.split()[1]
    listed = d.our_answer(f"member_next_recurse {subject} as {subject}") or ""
    name = d.question.split('"')[1]
    return f"{name}:{d.ours}" in listed.split()


@_rule(BEFORE_2_46, "member_next_recurse")
def qualified_unnamed_member_is_entered(d):
    return set((d.gnu or "?").split()) < set((d.ours or "").split())


@_rule(BEFORE_2_46, "func_type_info,args", "lookup_variable_missing")
def error_is_set_on_the_child(d):
    return d.gnu == "!UNSET" and d.ours in ("!NOTFUNC", "!NOTYPEDAT")
