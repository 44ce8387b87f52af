#include "container/static_library.h"

#include "container/ar.h"
#include "container/elf_ctf.h"
#include "container/elf_machine.h"
#include "container/link_archives.h"
#include "container/section.h"

namespace ctf {
namespace {

/// The objects of a library and of all those inside it.
class Objects {
public:
  explicit Objects(int from) : from_(from) {}

  ArchiveLink link;

  void add(const ElfFile& elf) {
    std::unique_ptr<Archive> archive = open_elf(elf, from_);
    if (!archive)
      return;
    const Target target{elf.is_64_bit(), elf.order(), machine_of(elf.machine(), elf.is_64_bit())};
    if (first_name_.empty()) {
      first_name_ = elf.path();
      first_target_ = target;
    }
    if (const char* difference = target.difference_from(first_target_))
      fail(ECTF_DMODEL, "%s and %s are for machines that differ in %s: extract them to read them",
           first_name_.c_str(), elf.path(), difference);
    link.add(elf.path(), std::move(archive));
  }

private:
  int from_;

  /// What must agree, since the linked dict has one of each.
  struct Target {
    bool is_64_bit;
    endian order;
    Machine machine;

    const char* difference_from(const Target& other) const {
      if (is_64_bit != other.is_64_bit)
        return "the size of pointers";
      if (order != other.order)
        return "byte order";
      return machine == other.machine ? nullptr : "alignment";
    }
  };

  std::string first_name_;
  Target first_target_{};
};

} // namespace

std::unique_ptr<Archive> open_static_library(const Source& source, const char* path, int from) {
  Objects objects(from);
  for_each_library_member(source, path, [&](const LibraryMember& member) {
    if (has_elf_magic(member.source))
      objects.add(ElfFile(member.source, member.label));
  });
  if (objects.link.empty())
    return nullptr;
  const auto origin = std::make_shared<Origin>();
  const Bytes bytes = origin->keep(objects.link.finish());
  origin->provenance = objects.link.provenance();
  origin->file_model = objects.link.data_model();
  origin->names_its_symbols = true;
  return open_raw(bytes, origin);
}

} // namespace ctf
