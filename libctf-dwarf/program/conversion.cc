// A conversion from start to end. Files are opened on the caller's thread. Threads then take whole
// units, whose results keep the order of the file, and libctf combines those.
#include "program/conversion.h"

#include "container/ar.h"
#include "program/companions.h"
#include "program/crew.h"
#include "program/declarations.h"
#include "program/report.h"
#include "support/callback.h"

#include <numeric>

namespace ctf::dwarf {
namespace {

static_assert(CTF_DWARF_ANNOTATED == CTF_EXT_COMBINE_ANNOTATED &&
              CTF_DWARF_MERGED == CTF_EXT_COMBINE_MERGED &&
              CTF_DWARF_LINKED == CTF_EXT_COMBINE_LINKED &&
              CTF_DWARF_SEPARATED == CTF_EXT_COMBINE_SEPARATED);

bool is_bitcode(Bytes start) {
  return start.size() >= 4 && std::memcmp(start.data(), "BC\xc0\xde", 4) == 0;
}

/// An ELF file that has DWARF, or whose debug file has.
struct Module {
  Image& code;
  File& file;
};

class Conversion {
public:
  Conversion(const char* path, const ctf_dwarf_options_t& options)
      : path_(path), label_(path ? path : "(unknown file)"), options_(options) {}

  ctf_archive_t* run(int fd) {
    open(Contents(fd, label_));
    for (uint32_t module = 0; module < modules_.size(); ++module)
      for (const Unit& unit : modules_[module].file.units)
        if (!unit.holds_a_type)
          tasks_.push_back({&unit, module});
    crew_.work_off(tasks_);
    if (take_split_units())
      crew_.work_off(tasks_);
    if (take_unreached_types())
      crew_.work_off(tasks_);
    collect();

    std::unique_ptr<ctf_archive_t, decltype(&ctf_close)> archive(combine(), ctf_close);
    crew_.tell_end();
    report_.queue_warnings();
    return archive.release();
  }

private:
  void open(Contents contents) {
    const Bytes bytes = contents.bytes();
    if (has_static_library_magic(bytes))
      return open_members(contents);
    report_.bitcode_files = is_bitcode(bytes);
    if (report_.bitcode_files != 0)
      return;
    if (!is_elf(bytes))
      fail(ECTF_FMT, "%s: DWARF is read only from ELF files and static libraries", label_);
    budget_.allow_for(bytes.size());
    Image& image = files_.add(std::move(contents), label_, path_ ? real_directory_of(path_) : "");
    File* file = files_.dwarf_of(image);
    if (path_)
      own_paths_.emplace_back(path_);
    if (Image* debug = file ? nullptr : files_.debug_file_of(image, path_)) {
      file = files_.dwarf_of(*debug);
      own_paths_.emplace_back(debug->label());
    }
    if (file)
      modules_.push_back({image, *file});
  }

  void open_members(const Contents& library) {
    report_.is_library = true;
    for_each_library_member(library, label_, [&](const LibraryMember& member) {
      std::array<std::byte, SELFMAG> magic{};
      member.source.read_some(0, magic.data(), magic.size());
      report_.bitcode_files += is_bitcode(magic);
      if (!is_elf(magic))
        return;
      std::optional<Buffer> copy = member.source.read(0, member.size);
      if (!copy)
        fail(ECTF_FMT, "%s: file truncated", member.label);
      budget_.allow_for(member.size);
      Image& image =
          files_.add(Contents(std::move(*copy)), member.label, std::string(member.directory));
      if (File* file = files_.dwarf_of(image))
        modules_.push_back({image, *file});
    });
    for (const Module& module : modules_)
      if (const Image& first = modules_[0].code; module.code.machine() != first.machine() ||
                                                 module.code.order() != first.order() ||
                                                 module.code.is_64_bit() != first.is_64_bit())
        fail(ECTF_DMODEL, "%s and %s are for different machines: extract them to convert them",
             first.label(), module.code.label());
  }

  /// Each takes the place of its skeleton.
  bool take_split_units() {
    bool has_any = false;
    for (Task& task : tasks_) {
      if (task.outcome != Task::Outcome::skeleton)
        continue;
      const Root& root = task.root;
      const Skeleton skeleton{task.unit->file,  root.dwo_id.value_or(0), root.dwo_name,
                              root.comp_dir,    root.addr_base,          root.ranges_base,
                              root.base_address};
      Unit* unit = files_.split_unit(skeleton, own_paths_);
      if (!unit) {
        if (report_.missing_split_units++ == 0)
          report_.first_missing = path_from(root.dwo_name);
      } else if (!unit->skeleton) {
        unit->skeleton = skeleton;
        task = {unit, task.module};
        has_any = true;
      }
    }
    return has_any;
  }

  /// A type unit that nothing cites is a type of the program all the same.
  bool take_unreached_types() {
    const size_t before = tasks_.size();
    const auto take = [&](const File& file) {
      for (const Unit& unit : file.units)
        if (unit.holds_a_type && !unit.shared_scan.peek() && file.unit_of_type(*unit.id) == &unit)
          tasks_.push_back({&unit, static_cast<uint32_t>(modules_.size() - 1)});
    };
    for (const Module& module : modules_)
      take(module.file);
    for (const File* file : files_.split_files())
      take(*file);
    return tasks_.size() != before;
  }

  void collect() {
    report_.has_dwarf = !modules_.empty();
    report_.refusal = files_.first_refusal();
    first_units_.resize(modules_.size() + 1);
    for (Task& task : tasks_) {
      report_.has_compile_units |= task.outcome != Task::Outcome::empty;
      if (options_.unit && task.outcome != Task::Outcome::empty && task.root.has_children &&
          task.root.name)
        call_back(options_.unit, task.root.name, options_.unit_arg);
      report_.has_c_units |= task.outcome == Task::Outcome::converted;
      if (task.outcome == Task::Outcome::other_language)
        report_.note_language(task.root.language);
      if (task.output.types.size() == 0)
        continue;
      report_.losses.add(task.output.losses);
      outputs_.push_back(std::move(task.output));
      ++first_units_[task.module + 1];
    }
    std::partial_sum(first_units_.begin(), first_units_.end(), first_units_.begin());
    if (outputs_.empty())
      report_.fail_for_lack_of_types(label_);
  }

  /// A debug file has the full table, and a stripped file the dynamic one.
  static Symbols symbols_of(const Module& module) {
    for (const uint32_t type : {SHT_SYMTAB, SHT_DYNSYM})
      for (Image* image : {&module.file.image, &module.code})
        if (const uint32_t index = image->of_type(type))
          return {*image, index};
    return {module.code, 0};
  }

  ctf_archive_t* combine() {
    Declarations declarations;
    Symbols symbols;
    for (uint32_t module = 0; module < modules_.size(); ++module) {
      const uint32_t first = first_units_[module];
      symbols = symbols_of(modules_[module]);
      declarations.add(symbols, modules_[module].code,
                       std::span(outputs_).subspan(first, first_units_[module + 1] - first), first,
                       !report_.is_library);
    }
    declarations.finish();

    std::vector<ctf_ext_unit_t> units;
    units.reserve(outputs_.size());
    for (const UnitOutput& output : outputs_)
      units.push_back({output.name.c_str(), output.types.data(), output.types.size(),
                       output.strings.data(), output.strings.size(),
                       reinterpret_cast<const char*>(output.more_strings.data()),
                       output.more_strings.size(), output.details.data(), output.details.size()});
    const Image& image = modules_[0].code;
    const bool has_table = !report_.is_library && symbols.table().exists();
    const ctf_ext_program_t program{
        .size = sizeof program,
        .form = static_cast<int>(options_.form),
        .model = image.is_64_bit() ? CTF_MODEL_LP64 : CTF_MODEL_ILP32,
        .machine = image.machine(),
        .byte_order = image.order() == endian::big ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE,
        .units = units.data(),
        .unit_count = units.size(),
        .declarations = declarations.all().data(),
        .declaration_count = declarations.all().size(),
        .sections = declarations.sections().data(),
        .section_count = declarations.sections().size(),
        .symbols = has_table ? &symbols.entries() : nullptr,
        .strings = has_table ? &symbols.names() : nullptr};
    int code = 0;
    ctf_archive_t* archive = ctf_ext_arc_combine(&program, &code);
    if (!archive)
      fail(code);
    return archive;
  }

  const char* path_;
  const char* label_;
  const ctf_dwarf_options_t& options_;
  Budget budget_;
  Files files_{budget_};
  Crew crew_{options_, budget_};
  /// Those of the file and its debug file, beside which a package may lie.
  std::vector<std::string> own_paths_;
  std::vector<Module> modules_;
  /// By module.
  std::vector<Task> tasks_;
  std::vector<UnitOutput> outputs_;
  /// For each module, the position of its first output, and then the number of all.
  std::vector<uint32_t> first_units_;
  Report report_;
};

} // namespace

ctf_archive_t* convert(int fd, const char* path, const ctf_dwarf_options_t& options) {
  return Conversion(path, options).run(fd);
}

} // namespace ctf::dwarf
