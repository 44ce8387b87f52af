#pragma once

#include "diff/subjects.h"

namespace ctf::diff {

/// Makes and compares all the subjects. Returns those that the selections ask for by name, or as
/// exported. With `takes_lone_types`, every type that only one side has is a subject too.
std::vector<SubjectId> compare_programs(Subjects& subjects, bool takes_lone_types);

} // namespace ctf::diff
