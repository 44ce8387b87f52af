// ctftool show: everything that has a given name.
#include "commands.h"
#include "render.h"

#include <set>
#include <span>
#include <unordered_map>
#include <utility>

namespace ctftool {
namespace {

ctf_id_t object_type(ctf_dict_t* dict, const char* name) {
  const ctf_id_t type = ctf_lookup_by_symbol_name(dict, name);
  return type != CTF_ERR ? type : ctf_lookup_variable(dict, name);
}

/// For each dict in which the library may find a type, the selected dict that can see it.
using Viewers = std::unordered_map<ctf_dict_t*, const InputDict*>;

Viewers viewers_of(const Input& input) {
  Viewers viewers;
  for (const InputDict& dict : input.dicts())
    viewers[ctf_parent_dict(dict.get())] = &dict;
  for (const InputDict& dict : input.dicts())
    viewers[dict.get()] = &dict;
  if (input.parent())
    viewers[input.parent()->get()] = input.parent();
  return viewers;
}

/// Prints what has one name.
class Search {
public:
  Search(const Input& input, const Viewers& viewers, const char* name)
      : input_(input), viewers_(viewers), name_(name) {}

  /// Reports failure, and finding nothing.
  bool show_all() {
    if (input_.parent())
      show_object(*input_.parent());
    for (const InputDict& dict : input_.dicts())
      show_object(dict);
    for (ctf_archive_t* archive : {input_.parent_archive(), input_.archive()})
      if (archive) {
        show_types(archive, Lookup::by_name);
        show_types(archive, Lookup::by_enumerator);
      }
    if (!has_output_)
      report_error(input_.path(), "no type, variable, function or enumerator is called '%s'",
                   name_);
    return has_output_ && ok_;
  }

  bool has_output() const { return has_output_; }

private:
  void begin_match(const InputDict& dict) {
    if (std::exchange(has_output_, true))
      putchar('\n');
    if (input_.has_several_members() || input_.parent())
      print_line("/* in %s */", dict.name);
  }

  const InputDict* viewer_of(ctf_dict_t* owner) const {
    const auto found = viewers_.find(owner);
    return found != viewers_.end() ? found->second : nullptr;
  }

  void show_object(const InputDict& dict) {
    const ctf_id_t type = object_type(dict.get(), name_);
    if (type == CTF_ERR)
      return;
    // A child answers for its parent too, which may have its own turn.
    ctf_dict_t* parent = ctf_parent_dict(dict.get());
    if (parent && object_type(parent, name_) == type && viewer_of(parent) != &dict)
      return;
    begin_match(dict);
    ok_ &= render_object(dict, name_, type);
  }

  void show_types(ctf_archive_t* archive, Lookup lookup) {
    auto found = types_called(archive, name_, lookup);
    for (const auto& [dict, type] : found)
      show_type(dict.get(), type);
    if (const int code = found.error(); code && code != ECTF_SYNTAX && code != ECTF_NOTYPE) {
      report_library_error(input_.path(), nullptr, code);
      ok_ = false;
    }
  }

  void show_type(ctf_dict_t* owner, ctf_id_t type) {
    if (ctf_parent_dict(owner) && ctf_type_isparent(owner, type))
      owner = ctf_parent_dict(owner);
    const InputDict* viewer = viewer_of(owner);
    // GCC names a function's type after it, which would repeat the symbol.
    if (!viewer || (ctf_type_kind(owner, type) == CTF_K_FUNCTION && has_output_))
      return;
    if (!shown_.emplace(owner, type).second)
      return;
    begin_match(*viewer);
    ok_ &= render_type(*viewer, type);
  }

  const Input& input_;
  const Viewers& viewers_;
  const char* name_;
  /// Several dicts can lead to one type.
  std::set<std::pair<ctf_dict_t*, ctf_id_t>> shown_;
  bool has_output_ = false;
  bool ok_ = true;
};

} // namespace

bool run_show(const Options& options) {
  const Input input(options.operands.front().c_str(), options);
  input.warn_of_unknown_compiler();
  bool ok = input.is_complete();
  if (input.dicts().empty())
    return ok;
  const Viewers viewers = viewers_of(input);
  bool follows_output = false;
  for (const std::string& name : std::span(options.operands).subspan(1)) {
    if (follows_output)
      putchar('\n');
    Search search(input, viewers, name.c_str());
    ok &= search.show_all();
    follows_output = search.has_output();
  }
  return ok;
}

} // namespace ctftool
