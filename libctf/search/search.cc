#include "search/search.h"

#include "query/declaration.h"
#include "query/details.h"
#include "query/number_names.h"
#include "search/mentions.h"
#include "search/near_names.h"
#include "source/definition.h"

namespace ctf::search {
namespace {

constexpr size_t all_kinds = 2 * CTF_EXT_ITEM_ENUMERATOR - 1;
constexpr int tag_kinds = CTF_EXT_ITEM_STRUCT | CTF_EXT_ITEM_UNION | CTF_EXT_ITEM_ENUM;
constexpr int symbol_kinds = CTF_EXT_ITEM_FUNCTION | CTF_EXT_ITEM_VARIABLE;

struct Candidate {
  const char* name;
  const Dict* dict;
  TypeId type;
  int kind;
  /// Of an enumerator.
  uint32_t position = 0;
  unsigned distance = 0;
  bool is_exported = false;

  /// Candidates of one name compete only within a group.
  int group() const { return kind & tag_kinds ? 0 : kind == CTF_EXT_ITEM_FORWARD ? 1 : 2; }
  Type found() const { return or_fail(dict->find(type)); }
};

/// Candidates that read the same.
struct Item {
  Candidate first;
  std::vector<const char*> files;
};

/// 0 for a type that is no item.
int item_kind(Type type) {
  const Kind kind = type.kind();
  if (is_tagged(kind))
    return CTF_EXT_ITEM_STRUCT << static_cast<int>(namespace_of(kind));
  if (is_number(kind))
    return is_void(type) || (is_integer_bit_field(type) && !is_whole_boolean(type))
               ? 0
               : CTF_EXT_ITEM_NUMBER;
  return kind == Kind::typedef_  ? CTF_EXT_ITEM_TYPEDEF
         : kind == Kind::forward ? CTF_EXT_ITEM_FORWARD
                                 : 0;
}

/// For a typedef, the type without a tag that it gives a name to. Otherwise the type itself.
Type body_of(Type type) {
  if (type.kind() != Kind::typedef_)
    return type;
  const Result<Type> target = type.follow(type.record().reference());
  return target && is_untagged(*target) ? *target : type;
}

std::string declaration_of(const Candidate& candidate) {
  if (candidate.kind & symbol_kinds)
    return brief_declaration(*candidate.dict, candidate.type, candidate.name);
  const Type type = candidate.found();
  if (candidate.kind != CTF_EXT_ITEM_ENUMERATOR)
    return brief_definition(*candidate.dict, type);
  const WholeEnumerators all(type);
  const int64_t value = all[candidate.position].value;
  Text text;
  append_constant(value, value < 0 && all.is_signed(), text << candidate.name << " = ");
  return std::string(text.view());
}

/// What two candidates must share to be one item.
std::string reading_of(const Candidate& candidate) {
  if (!(candidate.kind & tag_kinds) && candidate.kind != CTF_EXT_ITEM_TYPEDEF)
    return declaration_of(candidate);
  Text text;
  source::append_definition(*candidate.dict, candidate.type, {.style = {.is_canonical = true}},
                            text);
  return std::string(text.view());
}

class Search {
public:
  Search(survey::Selection& selection, const ctf_ext_query_t& query, const ItemVisitor& visit)
      : selection_(selection), query_(query), visit_(visit),
        kinds_(query.kinds != 0 ? query.kinds : all_kinds & ~CTF_EXT_ITEM_FORWARD),
        mentions_(query.holds, query.points_to, query.has_member, budget_),
        typed_(query.near ? survey::split_keyword(query.near).first : "") {
    if (kinds_ > all_kinds)
      fail(EINVAL);
    if (mentions_.is_needed())
      for (const Dict* dict : selection.dicts_and_parents())
        budget_.allow_for(*dict);
  }

  int run() {
    for (const Dict* dict : selection_.dicts())
      for (const Type type : dict->own_types())
        consider(type);
    if (kinds_ & symbol_kinds)
      for (const survey::Declared& declared : selection_.declarations(selection_.dicts()))
        consider(declared);
    selection_.report_matches();

    const auto order = [](const Candidate& one, const Candidate& other) {
      const int by_name = std::strcmp(one.name, other.name);
      return by_name != 0 ? by_name < 0 : one.group() < other.group();
    };
    std::ranges::stable_sort(candidates_, order);
    for (auto first = candidates_.begin(); first != candidates_.end();) {
      const auto last = std::find_if(first + 1, candidates_.end(),
                                     [&](const Candidate& next) { return order(*first, next); });
      if (const int stop = visit_rivals({std::exchange(first, last), last}))
        return stop;
    }
    return 0;
  }

private:
  void add(Candidate candidate) {
    const std::optional<unsigned> distance = query_.near ? slip_between(typed_, candidate.name) : 0;
    if (distance && *candidate.name) {
      candidate.distance = *distance;
      candidates_.push_back(candidate);
    }
  }

  void consider(Type type) {
    const int kind = item_kind(type);
    if (kind != 0 && ((kind | item_kind(body_of(type))) & kinds_) &&
        (selection_.takes_all() || selection_.names_itself(type)))
      add({type.name(), type.owner, type.id(), kind});
    if (kind != CTF_EXT_ITEM_ENUM || !(kinds_ & CTF_EXT_ITEM_ENUMERATOR))
      return;
    const WholeEnumerators all(type);
    for (uint32_t at = 0; at < all.size(); ++at)
      if (selection_.takes_all() || selection_.names(Namespace::ordinary, all[at].name))
        add({all[at].name, type.owner, type.id(), CTF_EXT_ITEM_ENUMERATOR, at});
  }

  void consider(const survey::Declared& declared) {
    const int kind = declared.is_function ? CTF_EXT_ITEM_FUNCTION : CTF_EXT_ITEM_VARIABLE;
    if ((kind & kinds_) && (selection_.takes_all() || selection_.takes(declared)))
      add({declared.name, declared.dict, declared.type, kind, 0, 0,
           declared.scope == survey::Scope::exported});
  }

  std::vector<Item> distinct(std::span<const Candidate> rivals) const {
    std::vector<Item> items;
    NameMap ordinals;
    Arena readings;
    for (const Candidate& candidate : rivals) {
      uint32_t alone = 0;
      uint32_t& ordinal =
          rivals.size() > 1 ? ordinals[readings.keep(reading_of(candidate))] : alone;
      if (ordinal == 0) {
        items.push_back({candidate, {}});
        ordinal = items.size();
      }
      Item& item = items[ordinal - 1];
      item.first.is_exported |= candidate.is_exported;
      if (const char* file = candidate.dict->cu_name();
          file && *file && (item.files.empty() || item.files.back() != file))
        item.files.push_back(file);
    }
    return items;
  }

  bool passes(const Candidate& candidate) {
    if (candidate.kind & symbol_kinds)
      return mentions_.passes(*candidate.dict, candidate.type, false);
    if (candidate.kind == CTF_EXT_ITEM_TYPEDEF)
      return mentions_.passes(*candidate.dict, candidate.found().record().reference(), false);
    return has_members(candidate.found().kind()) &&
           mentions_.passes(*candidate.dict, candidate.type, true);
  }

  uint64_t padding_of(const Candidate& candidate) {
    if (candidate.kind & symbol_kinds)
      return 0;
    const Type body = body_of(candidate.found());
    if (!has_members(body.kind()))
      return 0;
    fields_.clear();
    append_fields(*candidate.dict, body, fields_);
    HoleFinder holes(body);
    uint64_t padding = 0;
    for (const MemberField& field : fields_)
      padding += holes.pass(field);
    return padding + holes.padding();
  }

  int visit_rivals(std::span<const Candidate> rivals) {
    if (query_.conflicts && rivals.size() == 1)
      return 0;
    const std::vector<Item> items = distinct(rivals);
    if (query_.conflicts && items.size() == 1)
      return 0;
    for (const auto& [first, files] : items) {
      if (mentions_.is_needed() && !passes(first))
        continue;
      const std::string declaration = declaration_of(first);
      const std::optional<Contents> contents = contents_of(*first.dict, first.type);
      const std::span<const char* const> members = mentions_.members();
      if (const int stop = visit_({first.kind, first.name, declaration.c_str(),
                                   const_cast<Dict*>(first.dict)->handle(), first.type.value,
                                   contents ? static_cast<int64_t>(contents->size) : -1,
                                   padding_of(first), first.is_exported, first.distance,
                                   members.data(), members.size(), files.data(), files.size()}))
        return stop;
    }
    return 0;
  }

  survey::Selection& selection_;
  const ctf_ext_query_t& query_;
  const ItemVisitor& visit_;
  size_t kinds_;
  survey::Budget budget_;
  MentionTest mentions_;
  std::string_view typed_;
  Table<Candidate> candidates_;
  std::vector<MemberField> fields_;
};

} // namespace

int find_items(survey::Selection& selection, const ctf_ext_query_t& query,
               const ItemVisitor& visit) {
  return Search(selection, query, visit).run();
}

} // namespace ctf::search
