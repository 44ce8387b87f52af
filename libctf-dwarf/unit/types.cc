// Pointers, aliases, arrays and functions.
#include "unit/converter.h"

namespace ctf::dwarf {

void Converter::put_type(const Die& die) {
  const auto put_qualifier = [&](Kind kind) { put({{}, kind, true, 0, type_of(die).value}); };
  const Tag tag = die.tag();
  if (tag == Tag::pointer) {
    put_pointer(die);
  } else if (tag == Tag::structure || tag == Tag::union_) {
    put_container(die);
  } else if (tag == Tag::typedef_) {
    put({name_for(die.text(Attribute::name)), Kind::typedef_, is_root(die.ref()), 0,
         type_of(die).value});
    if (may_have_tags(die))
      add_declaration_tags(die, CTF_EXT_NO_ITEM);
  } else if (tag == Tag::subroutine || tag == Tag::subprogram) {
    put_function(die);
  } else if (tag == Tag::const_) {
    put_qualifier(Kind::const_);
  } else if (tag == Tag::array) {
    put_array(die);
  } else if (tag == Tag::enumeration) {
    put_enum(die);
  } else if (tag == Tag::base) {
    put_number(die);
  } else if (tag == Tag::volatile_ || tag == Tag::restrict_) {
    put_qualifier(tag == Tag::volatile_ ? Kind::volatile_ : Kind::restrict_);
  } else {
    put_unspecified(die);
  }
}

void Converter::put_pointer(const Die& die) {
  if (const uint64_t size = size_of_pointer(die); size != pointer_size_) [[unlikely]] {
    out_.losses.note(Loss::odd_pointers, nearest_name(die.ref()));
    return put_opaque(die, size, 1);
  }
  put({{}, Kind::pointer, true, 0, type_of(die).value});
  if (!may_have_tags(die))
    return;
  const size_t first = details_.size();
  for_each_tag(die, "btf_type_tag", [&](const char* text) {
    add_detail(CTF_EXT_DETAIL_TYPE_TAG, CTF_EXT_NO_ITEM, text);
  });
  if (details_.size() - first > limits::type_tags)
    die.reject("a pointer's tags pass the limit of 64");
  // The last in the source is the outermost.
  std::reverse(details_.begin() + static_cast<ptrdiff_t>(first), details_.end());
}

void Converter::put_array(const Die& die) {
  const Ref element = die.follow(Attribute::type);
  bounds_.clear();
  die.ref().for_each_child([&](Ref child) {
    expenses_.add(1);
    if (child.tag() == Tag::subrange)
      bounds_.push_back(length_of(read(child)));
  });
  if (bounds_.empty())
    bounds_.push_back(0);
  if (die.flag(Attribute::vector)) {
    out_.losses.note(Loss::vectors, nearest_name(element));
    // Clang rounds the size of a vector up to a power of two.
    const std::optional<uint64_t> size = die.constant(Attribute::byte_size);
    if (const uint64_t element_size = shapes_.of(element).size.value_or(0); size && element_size)
      bounds_.assign(1, *size / element_size);
  }

  if (std::ranges::max(bounds_) > UINT32_MAX) [[unlikely]] {
    out_.losses.note(Loss::huge_arrays, nearest_name(element));
    const std::optional<uint64_t> size = shapes_.of(die.ref()).size;
    put({{}, size ? Kind::structure : Kind::unknown, false, 0, size.value_or(0)});
    return;
  }
  constexpr RecordHead head{{}, Kind::array, true, 0, 0};
  Array array{id_of(element), index_type(), static_cast<uint32_t>(bounds_.back())};
  for (bounds_.pop_back(); !bounds_.empty(); bounds_.pop_back()) {
    array.element = make(head, bytes_at(&array, sizeof array));
    array.count = bounds_.back();
  }
  store(put(head, sizeof array), array);
}

void Converter::put_function(const Die& die) {
  // A definition leaves to its declaration what that has said.
  Ref result = die.follow(Attribute::type);
  if (const Ref declared = result ? Ref() : die.follow(Attribute::specification))
    result = read(declared).follow(Attribute::type);
  RecordHead head{{}, Kind::function, true, 0, id_of(result).value};
  const size_t start = records_.size();
  put(head);
  bool is_variadic = false;
  die.ref().for_each_child([&](Ref child) {
    expenses_.add(1);
    is_variadic |= child.tag() == Tag::ellipsis;
    if (child.tag() != Tag::parameter)
      return;
    for (unsigned step = 0; !child.abbreviation().has(Attribute::type); ++step)
      if (child = read(child).follow(Attribute::abstract_origin); !child || step == limits::depth)
        die.reject("a parameter has no type, or its origins loop or pass the limit of 1024");
    const Die parameter = read(child);
    records_.put(type_of(parameter).value);
    if (keeps_details_ && parameter.has(Attribute::name))
      add_detail(CTF_EXT_DETAIL_PARAMETER, head.vlen, parameter.text(Attribute::name));
    if (++head.vlen == CTF_MAX_VLEN)
      die.reject("a function's parameters pass the limit of 2^24");
  });
  head.vlen += is_variadic;
  for (unsigned zeros = is_variadic + head.vlen % 2; zeros > 0; --zeros)
    records_.put<uint32_t>(0);
  head.write(records_.data() + start);
}

void Converter::put_unspecified(const Die& die) {
  const char* name = die.text(Attribute::name);
  constexpr size_t longest = 32;
  if (std::string_view(name, strnlen(name, longest)).find("nullptr") != std::string_view::npos) {
    const TypeId pointer = make({{}, Kind::pointer, true, 0, void_type().value}, {});
    put({name_for("typeof(nullptr)"), Kind::typedef_, true, 0, pointer.value});
    return;
  }
  out_.losses.note(Loss::other_types, name);
  if (const std::optional<uint64_t> size = die.constant(Attribute::byte_size))
    put_opaque(die, *size, 1);
  else
    put({name_for(name), Kind::unknown, false, 0, 0});
}

TypeId Converter::padded_atomic(const Die& die, TypeId plain) {
  const std::optional<uint64_t> size = shapes_.of(die.follow(Attribute::type)).size;
  const std::optional<uint64_t> padded = size ? shapes_.atomic_size(*size) : size;
  out_.losses.note(size && !padded ? Loss::unsized_atomics : Loss::atomics,
                   nearest_name(die.ref()));
  if (padded == size)
    return plain;
  if (!padded)
    return make({{}, Kind::unknown, false, 0, 0}, {});
  std::array<std::byte, sizeof(ctf_member_t)> member{};
  write_member(member.data(), {{}, plain, 0}, 0);
  return make({{}, Kind::structure, true, 1, *padded}, member);
}

/// For messages.
const char* Converter::nearest_name(Ref type) {
  constexpr unsigned near = 8;
  for (unsigned step = 0; type && step < near; ++step) {
    const Die die = read(type);
    if (die.has(Attribute::name))
      return die.text(Attribute::name);
    type = die.follow(Attribute::type);
  }
  return "";
}

} // namespace ctf::dwarf
