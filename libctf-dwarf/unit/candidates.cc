// The functions and variables that may have symbols.
#include "die/addresses.h"
#include "unit/converter.h"

namespace ctf::dwarf {

using Standing = Candidate::Standing;

/// What a DIE says, with what it leaves to its origin and its declaration.
struct Converter::Description {
  const char* name = "";
  const char* linkage_name = "";
  Ref type;
  /// The DIE that has the parameters as the source has them. A clone's are in another order.
  Ref abstract;
  bool is_external = false;
  bool is_prototyped = false;
  bool is_in_function = false;
};

void Converter::find_candidates(const Scan& scan) {
  // Most are inlined functions and automatic variables, which the abbreviation shows.
  for (const uint32_t node :
       scan.select(bit_of(Tag::subprogram) | bit_of(Tag::variable), selected_)) {
    const Ref ref{&scan, node};
    const Abbreviation& shape = ref.abbreviation();
    if (ref.tag() == Tag::subprogram) {
      if (shape.has(Attribute::low_pc) || shape.has(Attribute::ranges) ||
          shape.has(Attribute::external) ||
          (!shape.has(Attribute::inline_) && !shape.has(Attribute::abstract_origin)))
        add_function(read(ref));
    } else if (shape.has(Attribute::location)
                   ? shape[Attribute::location].form.meaning == Meaning::block ||
                         shape[Attribute::location].form.storage == Storage::indirect
                   : !ref.is_local() || shape.has(Attribute::external)) {
      add_variable(read(ref));
    }
  }
}

Converter::Description Converter::describe(const Die& first) {
  Description found{.type = {}, .abstract = first.ref()};
  bool is_past_abstract = false;
  Ref next = first.ref();
  for (unsigned step = 0; next; ++step) {
    const Die die = read(next);
    if (step == limits::depth || die.tag() != first.tag())
      die.reject("origins are of the wrong kind, loop, or pass the limit of 1024");
    if (!*found.name)
      found.name = die.text(Attribute::name);
    if (!*found.linkage_name)
      found.linkage_name = die.text(Attribute::linkage_name);
    if (!found.type)
      found.type = die.follow(Attribute::type);
    found.is_external |= die.flag(Attribute::external);
    found.is_prototyped |= die.flag(Attribute::prototyped);
    found.is_in_function |= next.is_local();
    next = die.follow(Attribute::abstract_origin);
    if (next && !is_past_abstract)
      found.abstract = next;
    is_past_abstract |= !next;
    next = next ? next : die.follow(Attribute::specification);
  }
  return found;
}

void Converter::add_function(const Die& die) {
  const Description description = describe(die);
  const Ref abstract = description.abstract;
  const bool is_declared = die.flag(Attribute::declaration);
  // That is all that -g1 says of any function, and GCC of its built-in ones.
  if (!description.is_prototyped && !description.type &&
      (is_declared ? !abstract.has_children() : !abstract.scan->has_types()))
    return;
  const std::optional<Place> entry = entry_of(die);
  const Standing standing = entry                                        ? Standing::placed
                            : is_declared || die.has(Attribute::inline_) ? Standing::declared
                                                                         : Standing::unplaced;
  Candidate candidate{};
  candidate.place = entry.value_or(Place{});
  candidate.standing = standing;
  candidate.is_function = true;
  candidate.may_lack_parameters =
      entry && abstract.scan->root().clang_version != 0 && !abstract.has_children();
  add_candidate(die, description, candidate);
}

void Converter::add_variable(const Die& die) {
  const std::optional<Place> storage = storage_of(die);
  // Its type does not describe what the compiler has made of it.
  if (!storage && (die.has(Attribute::location) || die.has(Attribute::const_value)))
    return;
  const Description description = describe(die);
  if (!description.type)
    return;
  Candidate candidate{};
  candidate.place = storage.value_or(Place{});
  // For BPF, clang gives even a declaration an address.
  candidate.standing = die.flag(Attribute::declaration) ? Standing::declared
                       : storage                        ? Standing::placed
                                                        : Standing::unplaced;
  add_candidate(die, description, candidate);
}

void Converter::add_candidate(const Die& die, const Description& description, Candidate candidate) {
  const Ref abstract = description.abstract;
  if (!*description.name || !abstract.scan->root().is_c() ||
      (candidate.standing == Standing::declared && !description.is_external))
    return;
  candidate.file = file_;
  candidate.source_name = description.name;
  candidate.name = *description.linkage_name ? description.linkage_name : description.name;
  // GCC marks an assembler name so.
  candidate.name += *candidate.name == '*';
  candidate.is_external = description.is_external;
  candidate.is_in_function = description.is_in_function && !description.is_external;
  if (candidate.is_function) {
    if (id_slot(abstract) == 0) {
      const TypeId id = enqueue({abstract.scan, abstract.node});
      id_slot(abstract) = id.value;
    }
    candidate.type = id_slot(abstract);
  } else {
    candidate.type = id_of(description.type).value;
    const Shape shape = shapes_.of(description.type);
    candidate.size = shape.size.value_or(0);
    candidate.may_be_longer = shape.is_open;
  }

  candidate.is_complete = description.is_prototyped || candidate.size != 0;
  candidate.first_tag = out_.tags.size();
  if (keeps_details_ && abstract.scan->has_tags()) {
    const auto add_tags = [&](Ref bearer, uint32_t item) {
      for_each_tag(read(bearer), "btf_decl_tag", [&](const char* text) {
        expenses_.add(sizeof(ctf_ext_detail_t));
        out_.tags.push_back({0, CTF_EXT_DETAIL_DECL_TAG, item, name_for(text).value, 0});
      });
    };
    uint32_t item = 0;
    abstract.for_each_child([&](Ref child) {
      if (child.tag() == Tag::parameter)
        add_tags(child, item++);
    });
    add_tags(abstract, CTF_EXT_NO_ITEM);
    if (const Ref declared = die.follow(Attribute::specification);
        declared && out_.tags.size() == candidate.first_tag)
      add_tags(declared, CTF_EXT_NO_ITEM);
  }
  candidate.tag_count = out_.tags.size() - candidate.first_tag;
  expenses_.add(2 * sizeof candidate + std::strlen(candidate.name) +
                (candidate.name != candidate.source_name ? std::strlen(candidate.source_name) : 0));
  candidates_.push_back(candidate);
}

} // namespace ctf::dwarf
