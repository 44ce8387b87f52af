// ctftool show: everything that has a given name.
#include "commands.h"
#include "formats.h"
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

/// Finds the wanted names in a BTF dict, in one pass. The library's lookups give only the first
/// function of a name, and no enumerator that is too wide for an int.
class BtfNames {
public:
  struct Matches {
    std::vector<Annotation> annotations;
    std::vector<ctf_id_t> enums;
  };

  BtfNames(const InputDict& dict, std::span<const std::string> wanted) : all_(dict.get()) {
    for (const std::string& name : wanted)
      matches_[name];
    for (const Annotation& annotation : all_)
      if (annotation.is_declaration() || annotation.kind == CTF_EXT_K_DATASEC)
        if (Matches* matches = matches_if_wanted(annotation.name))
          matches->annotations.push_back(annotation);
    for (const ListedType& type : types_of(dict.get()))
      if (ctf_ext_type_kind_unsliced(dict.get(), type.id) == CTF_K_ENUM)
        for (const Enumerator& enumerator : enumerators_of(dict.get(), type.id))
          if (Matches* matches = matches_if_wanted(enumerator.name))
            matches->enums.push_back(type.id);
  }

  const Annotations& annotations() const { return all_; }
  const Matches& called(const char* name) const { return matches_.at(name); }

private:
  Matches* matches_if_wanted(const char* name) {
    const auto found = *name ? matches_.find(name) : matches_.end();
    return found != matches_.end() ? &found->second : nullptr;
  }

  Annotations all_;
  std::unordered_map<std::string_view, Matches> matches_;
};

/// A dict in which to look for variables and functions.
struct Scope {
  const InputDict* dict;
  std::optional<BtfNames> btf;
};

std::vector<Scope> scopes_of(const Input& input, std::span<const std::string> wanted) {
  std::vector<Scope> scopes;
  if (input.parent())
    scopes.push_back({input.parent(), {}});
  for (const InputDict& dict : input.dicts())
    scopes.push_back({&dict, {}});
  for (auto& [dict, btf] : scopes)
    if (is_btf(dict->get()))
      btf.emplace(*dict, wanted);
  return scopes;
}

/// Prints what has one name.
class Search {
public:
  Search(const Input& input, const Viewers& viewers, std::span<const Scope> scopes,
         const char* name)
      : input_(input), viewers_(viewers), scopes_(scopes), name_(name) {}

  /// Reports failure, and finding nothing.
  bool show_all() {
    for (const auto& [dict, btf] : scopes_)
      if (btf)
        show_annotations(*dict, *btf);
      else
        show_object(*dict);
    for (ctf_archive_t* archive : {input_.parent_archive(), input_.archive()})
      if (archive) {
        show_types(archive, Lookup::by_name);
        show_types(archive, Lookup::by_enumerator);
      }
    for (const auto& [dict, btf] : scopes_)
      if (btf)
        for (const ctf_id_t type : btf->called(name_).enums)
          show_type(dict->get(), type);
    if (!has_output_)
      report_error(
          input_.path(), "no type, variable, function or enumerator is called '%s'%s", name_,
          input_.dicts().front().outline() ? "; for those of its base, give --parent" : "");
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

  void show_annotations(const InputDict& dict, const BtfNames& names) {
    for (const Annotation& annotation : names.called(name_).annotations) {
      begin_match(dict);
      ok_ &= render_annotation(dict, names.annotations(), annotation);
    }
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
  std::span<const Scope> scopes_;
  const char* name_;
  /// Several dicts can lead to one type.
  std::set<std::pair<ctf_dict_t*, ctf_id_t>> shown_;
  bool has_output_ = false;
  bool ok_ = true;
};

} // namespace

bool run_show(const Options& options) {
  Parents parents(options);
  const Input input(options.operands.front().c_str(), options, parents);
  input.warn_of_unknown_compiler();
  bool ok = input.is_complete();
  if (input.dicts().empty())
    return ok;
  const Viewers viewers = viewers_of(input);
  const std::span<const std::string> names = std::span(options.operands).subspan(1);
  const std::vector<Scope> scopes = scopes_of(input, names);
  for (const auto& [dict, btf] : scopes)
    ok &= !btf || dict->reached_end(btf->annotations());
  bool follows_output = false;
  for (const std::string& name : names) {
    if (follows_output)
      putchar('\n');
    Search search(input, viewers, scopes, name.c_str());
    ok &= search.show_all();
    follows_output = search.has_output();
  }
  return ok;
}

} // namespace ctftool
