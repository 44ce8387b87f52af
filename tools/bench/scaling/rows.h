// The library's rows of the scaling benchmark, and what they are written with.
#pragma once

#include <ctf-ext.h>

#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace scaling {

/// What is timed. It runs many times, so it opens or creates whatever it uses.
using Job = std::function<void()>;

struct Row {
  std::string name;
  const char* family; ///< A @family of the public headers.
  const char* dimension;
  int n;
  std::function<Job(int n)> prepare;
};
using Rows = std::vector<Row>;

Rows query_rows();
Rows edit_rows();
Rows file_rows();
Rows link_rows();
Rows btf_rows();
Rows combine_rows();
Rows survey_rows();
/// None in a build without libctf-dwarf.
Rows dwarf_rows();

[[noreturn]] void fail_at(const char* file, int line);

/// Passes on the result of a call that succeeded, or a truth. Anything else ends the program.
template <class Result>
Result must(Result result, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if constexpr (std::is_pointer_v<Result> || std::is_same_v<Result, bool>) {
    if (!result)
      fail_at(file, line);
  } else if (result == static_cast<Result>(-1)) {
    fail_at(file, line);
  }
  return result;
}

/// A name with a number in it.
class Name {
public:
  Name(const char* before, long number, const char* after = "")
      : text_(std::string(before).append(std::to_string(number)).append(after)) {}
  operator const char*() const { return text_.c_str(); }

private:
  std::string text_;
};

template <class Target, void (*close)(Target*)> class Handle {
public:
  Handle(Target* target, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : target_(must(target, file, line), close) {}
  operator Target*() const { return target_.get(); }

private:
  std::shared_ptr<Target> target_;
};
using Dict = Handle<ctf_dict_t, ctf_dict_close>;
using Archive = Handle<ctf_archive_t, ctf_arc_close>;

/// Calls `step(&iterator)` until that returns false, and returns the number of other calls.
template <class Step> int count_steps(Step step) {
  int count = 0;
  for (ctf_next_t* it = nullptr; step(&it);)
    ++count;
  return count;
}

/// Returns how many there were.
inline int drain_messages(ctf_dict_t* dict) {
  int count = 0;
  ctf_next_t* it = nullptr;
  for (; char* text = ctf_errwarning_next(dict, &it, nullptr, nullptr); ++count)
    free(text);
  return count;
}

template <class Visit> void for_each_type(ctf_dict_t* dict, Visit visit) {
  ctf_next_t* it = nullptr;
  for (ctf_id_t type = 0; (type = ctf_type_next(dict, &it, nullptr, 1)) != CTF_ERR;)
    visit(type);
  must(ctf_errno(dict) == ECTF_NEXT_END);
}

} // namespace scaling
