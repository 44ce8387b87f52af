// A spelling has four parts in a fixed order, however the type nests them:
//
//   const int    *const *    [2][3]    ()
//   base         stars       bounds    functions
//
// One pair of parentheses encloses the stars if an array or function lies beneath the innermost
// pointer, and the bounds if both a pointer and a function lie beneath the innermost array.
#include "spelling.h"

#include "report.h"

#include <algorithm>

namespace tools {
namespace {

/// Beyond any real declarator. It also ends the walk round a loop.
constexpr size_t most_links = 256;

class Speller {
public:
  explicit Speller(const Contents& contents) : contents_(contents), dict_(contents.dict()) {}

  /// Returns false if a type is not at hand.
  bool take_apart(ctf_id_t type) {
    std::vector<Link> links;
    for (ctf_id_t id = type; base_.empty(); id = links.back().next) {
      const int kind = ctf_ext_type_kind_unsliced(dict_, id);
      if (kind < 0 || kind == CTF_K_UNKNOWN)
        return false;
      if (links.size() == most_links)
        fail(contents_.path(),
             "type %lu holds itself, or passes the limit of %zu pointers, arrays and functions",
             type, most_links);
      links.push_back(link_for(id, kind));
    }
    std::for_each(links.rbegin(), links.rend(), [&](const Link& link) { add(link); });
    return true;
  }

  std::string spell(std::optional<std::string_view> name) {
    const bool has_parameters = name.has_value();
    name_ = name;
    text_ = base_;

    if (groups_stars_)
      put("(", false);
    for (const int kind : stars_)
      put(kind == CTF_K_POINTER ? "*" : kind_name(kind), kind != CTF_K_POINTER);
    if (groups_stars_ && !groups_bounds_) {
      put_name();
      text_ += ')';
    }
    if (groups_bounds_ && !groups_stars_)
      put("(", false);
    for (auto bound = bounds_.rbegin(); bound != bounds_.rend(); ++bound) {
      put_name();
      put(formatted("[%u]", *bound), false);
    }
    if (groups_bounds_)
      text_ += ')';
    for (const ctf_id_t function : functions_) {
      put_name();
      put('(' + (has_parameters ? parameters_of(contents_, contents_.signature_of(function)) : "") +
              ')',
          true);
    }
    return name_ ? text_.append(" ").append(*name_) : text_;
  }

private:
  struct Link {
    int kind;
    ctf_id_t id;
    ctf_id_t next = 0;
    uint32_t bound = 0;
  };

  /// The last link sets base_.
  Link link_for(ctf_id_t id, int kind) {
    Link link{kind, id};
    if (kind == CTF_K_ARRAY) {
      ctf_arinfo_t array;
      contents_.checked(ctf_array_info(dict_, id, &array));
      link.next = array.ctr_contents;
      link.bound = array.ctr_nelems;
    } else if (kind == CTF_K_FUNCTION) {
      link.next = contents_.signature_of(id).returns;
    } else if (kind == CTF_K_POINTER || is_qualifier(kind) ||
               (kind == CTF_K_TYPEDEF && contents_.name_of(id).empty())) {
      link.next = ctf_type_reference(dict_, id);
    } else {
      base_ = base_name(id, kind);
    }
    return link;
  }

  static bool is_qualifier(int kind) {
    return kind == CTF_K_CONST || kind == CTF_K_VOLATILE || kind == CTF_K_RESTRICT;
  }

  std::string base_name(ctf_id_t id, int kind) const {
    const int tag = kind == CTF_K_FORWARD ? ctf_type_kind_forwarded(dict_, id) : kind;
    const std::string name = contents_.name_of(id);
    if (is_tagged(tag))
      return formatted("%s %s", kind_name(tag), name.c_str());
    return name.empty() ? "(anon)" : name;
  }

  /// From the base outwards.
  void add(const Link& link) {
    if (link.kind == CTF_K_POINTER) {
      groups_stars_ |= stars_.empty() && (!bounds_.empty() || !functions_.empty());
      stars_.push_back(link.kind);
    } else if (link.kind == CTF_K_ARRAY) {
      groups_bounds_ |= bounds_.empty() && !stars_.empty() && !functions_.empty();
      bounds_.push_back(link.bound);
    } else if (link.kind == CTF_K_FUNCTION) {
      functions_.push_back(link.id);
    } else if (is_qualifier(link.kind) && stars_.empty()) {
      base_.insert(0, std::string(kind_name(link.kind)) + ' ');
    } else if (is_qualifier(link.kind)) {
      stars_.push_back(link.kind);
    }
  }

  void put(std::string_view piece, bool is_word) {
    text_.append(std::exchange(needs_space_, is_word) ? " " : "").append(piece);
  }

  void put_name() {
    if (name_)
      put(*std::exchange(name_, std::nullopt), false);
  }

  const Contents& contents_;
  ctf_dict_t* dict_;
  /// With its qualifiers.
  std::string base_;
  /// All three are innermost first.
  std::vector<int> stars_;
  std::vector<uint32_t> bounds_;
  std::vector<ctf_id_t> functions_;
  bool groups_stars_ = false;
  bool groups_bounds_ = false;

  std::string text_;
  bool needs_space_ = true;
  /// Until it has been put in its place.
  std::optional<std::string_view> name_;
};

} // namespace

std::optional<std::string> spelling_of(const Contents& contents, ctf_id_t type) {
  Speller speller(contents);
  return speller.take_apart(type) ? std::optional(speller.spell(std::nullopt)) : std::nullopt;
}

std::string declaration_of(const Contents& contents, ctf_id_t type, std::string_view name) {
  Speller speller(contents);
  return speller.take_apart(type) ? speller.spell(name)
                                  : std::string(unknown_type).append(" ").append(name);
}

std::string parameters_of(const Contents& contents, const Signature& signature) {
  std::string list;
  for (const ctf_id_t argument : signature.arguments)
    list.append(list.empty() ? "" : ", ")
        .append(spelling_of(contents, argument).value_or(unknown_type));
  if (signature.is_variadic)
    list.append(list.empty() ? "..." : ", ...");
  return list.empty() ? "void" : list;
}

} // namespace tools
