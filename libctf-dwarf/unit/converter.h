// Turns a unit's DIEs into the records of one dict, which also gets a copy of whatever the unit
// reaches in others. A type has its ID as soon as it is met, and its record waits in a queue, so
// neither loops nor depth cost any stack.
#pragma once

#include "die/die.h"
#include "model/new_record.h"
#include "unit/output.h"
#include "unit/shapes.h"

#include <functional>

namespace ctf::dwarf {

/// It serves one thread, for one unit after another. types.cc, numbers.cc, aggregates.cc and
/// candidates.cc each deal with their DIEs.
class Converter {
public:
  Converter(bool keeps_details, Expenses& expenses)
      : keeps_details_(keeps_details), expenses_(expenses), shapes_(expenses) {}

  /// The units that are added until `finish` become one dict. They must be of one file. Where they
  /// are to be several, `is_alone` is false from the first on.
  void add(const Scan& scan, bool is_alone);
  /// The records lie in `store`.
  UnitOutput finish(Store& store);

private:
  /// A DIE whose record is to be written or, without a scan, a record that is ready in `made_`.
  struct Job {
    const Scan* scan;
    uint32_t node_or_start;
  };
  struct Description;

  // converter.cc

  void start(const Scan& scan);
  std::vector<const Scan*> with_imports(const Scan& scan);
  void adopt_types(const Scan& scan);
  void work_off_jobs();
  TypeId enqueue(Job job);
  uint32_t& id_slot(Ref ref);
  /// None stands for void.
  [[gnu::always_inline]] TypeId id_of(Ref type) {
    if (type.scan == home_ && own_ids_[type.node] != 0)
      return TypeId(own_ids_[type.node]);
    return first_id_of(type);
  }
  TypeId first_id_of(Ref type);
  [[gnu::always_inline]] TypeId type_of(const Die& die) {
    return id_of(die.follow(Attribute::type));
  }
  [[gnu::always_inline]] Die read(Ref ref) {
    const Die die(ref);
    expenses_.add(die.cost() + 8);
    return die;
  }
  [[gnu::always_inline]] StringRef name_for(const char* text) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(text) - reinterpret_cast<uintptr_t>(out_.strings.data());
    return offset != 0 && offset < out_.strings.size() ? StringRef(offset) : copy_name(text);
  }
  StringRef copy_name(const char* text);
  /// Of the job in hand. Returns where the payload goes.
  [[gnu::always_inline]] std::byte* put(const RecordHead& head, size_t payload = 0) {
    std::byte* const start = records_.extend(head.length() + payload);
    head.write(start);
    return start + head.length();
  }
  /// Gives a record that no DIE stands for an ID.
  TypeId make(const RecordHead& head, Bytes payload);
  bool is_root(Ref type) const;
  void add_detail(uint32_t subject, uint32_t item, const char* name, uint64_t value = 0);
  /// Calls `visit(text)` for the tags of that kind on the DIE, in the order of the source.
  void for_each_tag(const Die& die, std::string_view kind,
                    const std::function<void(const char*)>& visit);
  bool may_have_tags(const Die& die) const {
    return keeps_details_ && (die.has(Attribute::annotation) || die.ref().has_children());
  }
  void add_declaration_tags(const Die& die, uint32_t item);

  // types.cc

  void put_type(const Die& die);
  void put_pointer(const Die& die);
  void put_array(const Die& die);
  void put_function(const Die& die);
  void put_unspecified(const Die& die);
  TypeId padded_atomic(const Die& die, TypeId plain);
  const char* nearest_name(Ref type);

  // numbers.cc

  void put_number(const Die& die);
  void put_opaque(const Die& die, uint64_t size, uint64_t parts);
  TypeId void_type();
  TypeId unsigned_integer(uint64_t size);
  TypeId index_type();

  // aggregates.cc

  void put_container(const Die& die);
  bool put_plain_member(uint32_t node, uint64_t size);
  void put_forward(const Die& die);
  std::optional<uint64_t> bit_offset_of(const Die& member, uint64_t bits);
  void put_enum(const Die& die);

  // candidates.cc

  void find_candidates(const Scan& scan);
  Description describe(const Die& die);
  void add_function(const Die& die);
  void add_variable(const Die& die);
  void add_candidate(const Die& die, const Description& description, Candidate candidate);

  bool keeps_details_;
  Expenses& expenses_;
  Shapes shapes_;
  /// The unit in hand, or null before the first of a dict.
  const Scan* home_ = nullptr;
  /// The last part of its name.
  const char* file_ = "";
  bool is_alone_ = true;
  uint32_t pointer_size_ = 0;
  UnitOutput out_;
  Buffer records_;
  Buffer made_;
  Buffer more_strings_;
  std::vector<ctf_ext_detail_t> details_;
  std::vector<Candidate> candidates_;
  std::vector<Job> jobs_;
  size_t jobs_done_ = 0;
  /// That of the job in hand.
  TypeId current_;
  /// Of the unit's types, by node.
  std::vector<uint32_t> own_ids_;
  /// Of its functions, and of all that other units have, by the key of the node.
  IntegerMap<uint64_t> other_ids_;
  IntegerMap<uint64_t> foreign_ids_;
  TypeId void_;
  TypeId index_;
  std::vector<uint32_t> selected_;
  std::vector<uint64_t> bounds_;
  std::vector<std::pair<const char*, int64_t>> enumerators_;
};

} // namespace ctf::dwarf
