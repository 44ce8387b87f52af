#include "dump/type_text.h"

#include "query/layout.h"
#include "query/type_name.h"

namespace ctf {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view not_represented = " (type not represented in CTF)";
constexpr size_t indent_step = TextSizes::indent_step;
/// Links or levels beyond which an item is measured before it is made.
constexpr unsigned worth_measuring = 64;

} // namespace

void TypeText::forget_entries() {
  own_entries_.clear();
  inherited_entries_ = {};
  pool_.truncate(0);
}

void TypeText::forget_if_stale() {
  if (epoch_ == dict_.layout_epoch())
    return;
  epoch_ = dict_.layout_epoch();
  forget_entries();
  chains_.forget();
  nests_.forget();
}

void TypeText::warn_of_length() const {
  dict_.messages().warn("dump item is longer than the limit of %zu bytes", limits::dump_item_bytes);
}

/// Queues a warning if it is.
bool TypeText::is_oversized(const Text& item) const {
  if (item.size() <= limits::dump_item_bytes) [[likely]]
    return false;
  warn_of_length();
  return true;
}

Result<TypeText::Entry> TypeText::describe(TypeId id) {
  const Type type = CTF_TRY(dict_.find(id));
  const Kind kind = CTF_TRY(apparent_kind(type));
  Entry entry{static_cast<uint32_t>(pool_.size()), 0, 0, 0};
  pool_ << Hex{id.value} << ": (kind "sv << Decimal{static_cast<int>(kind)} << ") "sv;
  if (const Status named = append_type_name(dict_, id, pool_); !named) {
    pool_.truncate(entry.start);
    return named.error();
  }
  entry.name_end = pool_.size();

  const Result<Type> resolved = resolve(dict_, id);
  const Result<uint64_t> size = resolved ? size_of(dict_, *resolved) : resolved.error();
  const Result<uint64_t> alignment = resolved ? alignment_of(dict_, *resolved) : resolved.error();
  if (const Result<ctf_encoding_t> encoding = encoding_of(dict_, type);
      encoding && type.kind() != Kind::enumeration) {
    const bool is_bit_field = encoding->cte_bits != size.value_or(0) * 8;
    if (is_bit_field)
      entry.bit_width = encoding->cte_bits + 1;
    if (is_bit_field || encoding->cte_offset != 0)
      pool_ << (type.kind() == Kind::slice ? " [slice "sv : " ["sv) << Hex{encoding->cte_offset}
            << ':' << Hex{encoding->cte_bits} << ']';
    pool_ << " (format "sv << Hex{encoding->cte_format} << ')';
  }
  if (size && kind != Kind::function)
    pool_ << " (size "sv << Hex{*size} << ')';
  if (alignment)
    pool_ << " (aligned at "sv << Hex{*alignment} << ')';
  entry.end = pool_.size();
  return entry;
}

TypeText::Entry& TypeText::cell_of(TypeId id) {
  if (!dict_.owns(id))
    return inherited_entries_[id];
  const TypeIndex index = dict_.own(id).index;
  if (index.value >= own_entries_.size()) [[unlikely]]
    own_entries_.resize(size_t{index.value} + 1);
  return own_entries_[index];
}

Result<TypeText::Entry> TypeText::entry_of(TypeId id) {
  if (const Entry known = cell_of(id); known.end != 0)
    return known;
  if (pool_.size() > limits::dump_cache_bytes)
    forget_entries();
  const Result<Entry> entry = describe(id);
  if (entry)
    cell_of(id) = *entry;
  else
    dict_.messages().warn("cannot format name dumping type 0x%x", id.value);
  return entry;
}

/// Queues the reason if it cannot.
bool TypeText::may_fit(TextSizes& sizes, Type type) {
  const TextSizes::Verdict verdict = sizes.measure(type, [this](TypeId id) {
    const Result<Entry> entry = entry_of(id);
    return entry ? std::optional<size_t>(entry->end - entry->start) : std::nullopt;
  });
  if (verdict == TextSizes::Verdict::too_long)
    warn_of_length();
  else if (verdict == TextSizes::Verdict::loops)
    cycle_at(dict_, type.id());
  return verdict == TextSizes::Verdict::may_fit;
}

bool TypeText::is_long_chain(TypeId id) const {
  for (unsigned links = 0; id && links < worth_measuring; ++links) {
    const Result<Type> type = dict_.find(id);
    id = type ? next_in_chain(*type).value_or(TypeId()) : TypeId();
  }
  return id != TypeId();
}

bool TypeText::append_chain(TypeId id, bool braces, Text& out) {
  const size_t start = out.size();
  const TypeId first = id;
  const bool is_hopeless = is_long_chain(id) && !may_fit(chains_, *dict_.find(id));
  while (!is_hopeless) {
    if (is_oversized(out)) {
      chains_.refuse(first, TextSizes::Verdict::too_long);
      break;
    }
    if (!id) {
      out << not_represented;
      return true;
    }
    const Result<Entry> entry = entry_of(id);
    if (!entry) {
      out.truncate(start);
      return false;
    }
    if (braces)
      out << '{' << pooled(entry->start, entry->end) << '}';
    else
      out << pooled(entry->start, entry->end);
    const std::optional<TypeId> next = next_in_chain(*dict_.find(id));
    if (!next)
      return true;
    out << " -> "sv;
    id = *next;
  }
  dict_.messages().warn("cannot format name dumping type 0x%x", id.value);
  out.truncate(start);
  return false;
}

bool TypeText::append_member(const NamedMember& member, size_t indent, Text& out) {
  out.indent(indent);
  out << '[' << Hex{member.bit_offset} << "] "sv << member.name << ": "sv;
  if (!member.type) {
    out << not_represented;
  } else {
    const Result<Entry> entry = entry_of(member.type);
    if (!entry)
      return false;
    out << "ID "sv;
    if (entry->bit_width == 0)
      out << pooled(entry->start, entry->end);
    else
      out << pooled(entry->start, entry->name_end) << ':' << Decimal{entry->bit_width - 1}
          << pooled(entry->name_end, entry->end);
  }
  out << '\n';
  return !is_oversized(out);
}

bool TypeText::append_members(Type type, size_t indent, Text& out) {
  bool is_measured = !nests_.is_empty();
  bool is_hopeless = is_measured && !may_fit(nests_, type);
  MemberWalk walk(dict_, [&](const NamedMember& member, unsigned depth) -> int {
    if (depth == worth_measuring && !std::exchange(is_measured, true))
      is_hopeless = !may_fit(nests_, type);
    return is_hopeless ||
           (depth > 0 && !append_member(member, indent + (depth - 1) * indent_step, out));
  });
  if (walk.walk({"", type.id(), 0}).value_or(1) == 0)
    return true;
  if (!is_hopeless)
    nests_.refuse(type.id(), out.size() > limits::dump_item_bytes ? TextSizes::Verdict::too_long
                                                                  : TextSizes::Verdict::damaged);
  dict_.messages().warn("cannot visit members dumping type 0x%x", type.id().value);
  return false;
}

bool TypeText::append_enumerators(Type type, size_t indent, Text& out) {
  constexpr uint32_t shown_at_each_end = 5;
  const Result<Type> values = resolve_enum(dict_, type.id());
  const uint32_t count = values ? values->record().vlen() : 0;
  for (uint32_t at = 0; at < count; ++at) {
    out.indent(indent);
    if (at == shown_at_each_end && count > 2 * shown_at_each_end && type.kind() != Kind::slice) {
      out << "...\n"sv;
      at = count - shown_at_each_end - 1;
      continue;
    }
    const Enumerator enumerator = values->record().enumerator(at);
    out << values->owner->strings()[enumerator.name] << ": "sv << Decimal{enumerator.value} << '\n';
    if (is_oversized(out)) {
      dict_.messages().warn("cannot visit enumerations dumping type 0x%x", type.id().value);
      return false;
    }
  }
  return true;
}

bool TypeText::append_item(Type type, Text& out) {
  if (!append_chain(type.id(), !type.is_root(), out))
    return false;
  out << '\n';
  const size_t hex_digits = (std::bit_width(type.id().value) + 3) / 4;
  if (has_members(type.kind()))
    return append_members(type, indent_step + hex_digits, out);
  return apparent_kind(type).value_or(Kind::unknown) != Kind::enumeration ||
         append_enumerators(type, indent_step + hex_digits, out);
}

} // namespace ctf
