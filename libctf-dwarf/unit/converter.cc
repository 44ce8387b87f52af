#include "unit/converter.h"

#include "container/file_source.h"

namespace ctf::dwarf {
namespace {

/// Compilers make these up for their own expressions and subscripts.
bool is_invented(const char* name) {
  return std::strncmp(name, "DW_ATE_", 7) == 0 || std::strcmp(name, "__ARRAY_SIZE_TYPE__") == 0 ||
         std::strcmp(name, "sizetype") == 0 || std::strcmp(name, "__unknown__") == 0;
}

std::string path_of(const Root& root) {
  if (!root.name)
    return "(unnamed)";
  const bool is_relative = root.comp_dir && *root.comp_dir && !std::strchr("/<", *root.name);
  return is_relative ? path_from(root.comp_dir) + '/' + path_from(root.name) : path_from(root.name);
}

} // namespace

void Converter::add(const Scan& scan, bool is_alone) {
  if (!home_)
    start(scan);
  home_ = &scan;
  is_alone_ = is_alone;
  const char* name = scan.root().name;
  file_ = name && strnlen(name, PATH_MAX) < PATH_MAX ? last_part(name).data() : "";
  own_ids_.assign(scan.nodes().size(), 0);
  other_ids_ = {};
  shapes_.start_unit(scan);

  const std::vector<const Scan*> scans = with_imports(scan);
  if (scan.root().is_c())
    for (const Scan* each : scans)
      adopt_types(*each);
  for (const Scan* each : scans)
    find_candidates(*each);
  work_off_jobs();
}

void Converter::start(const Scan& scan) {
  const File& file = *scan.unit().file;
  pointer_size_ = file.image.is_64_bit() ? 8 : 4;
  out_.name = path_of(scan.root());
  expenses_.add(out_.name.size());
  if (file.texts.size() <= INT32_MAX)
    out_.strings = file.texts.view();
}

UnitOutput Converter::finish(Store& store) {
  UnitOutput out = std::exchange(out_, {});
  out.types = store.keep(records_.bytes());
  out.more_strings = store.keep(more_strings_.bytes());
  out.details = store.keep(std::span<const ctf_ext_detail_t>(details_));
  out.candidates = store.keep(std::span<const Candidate>(candidates_));
  home_ = nullptr;
  for (Buffer* buffer : {&records_, &made_, &more_strings_})
    buffer->truncate(0);
  details_.clear();
  candidates_.clear();
  jobs_.clear();
  jobs_done_ = 0;
  foreign_ids_ = {};
  shapes_.forget_all();
  void_ = index_ = {};
  return out;
}

std::vector<const Scan*> Converter::with_imports(const Scan& scan) {
  std::vector<const Scan*> scans{&scan};
  for (size_t next = 0; next < scans.size(); ++next) {
    const Scan* importer = scans[next];
    if (next != 0)
      expenses_.add(importer->nodes().size_bytes());
    for (uint32_t node = 1; importer->has_imports() && node < importer->nodes().size(); ++node)
      if ((*importer)[node].tag == Tag::import)
        // A whole unit that is imported, as under LTO, has its own turn.
        if (const Ref root = read({importer, node}).follow(Attribute::import);
            root && root.tag() == Tag::partial_unit && std::exchange(id_slot(root), 1) == 0)
          scans.push_back(root.scan);
  }
  return scans;
}

void Converter::adopt_types(const Scan& scan) {
  for (const uint32_t node : scan.select(bit_of(Tag::unspecified) - 1, selected_)) {
    const Ref type{&scan, node};
    if (type.tag() == Tag::base && is_invented(read(type).text(Attribute::name)))
      continue;
    if (&scan == home_ && own_ids_[node] == 0 &&
        (!scan.abbreviations().reach_far() || !type.abbreviation().has(Attribute::signature)))
      own_ids_[node] = enqueue({&scan, node}).value;
    else
      id_of(type);
  }
}

void Converter::work_off_jobs() {
  for (size_t next = jobs_done_; next < jobs_.size(); ++next) {
    const auto [scan, number] = jobs_[next];
    const size_t before = records_.size();
    current_ = wide_ids.id_at(TypeIndex(next));
    if (scan)
      put_type(read({scan, number}));
    else
      records_.append({made_.data() + number, Record(made_.data() + number).length()});
    // The merge has its own tables for each record.
    expenses_.add(records_.size() - before + 32);
  }
  jobs_done_ = jobs_.size();
}

TypeId Converter::enqueue(Job job) {
  if (jobs_.size() >= wide_ids.capacity())
    fail(ECTF_FULL);
  jobs_.push_back(job);
  return TypeId(jobs_.size());
}

uint32_t& Converter::id_slot(Ref ref) {
  if (ref.scan != home_)
    return foreign_ids_[ref.key()];
  return ref.tag() <= Tag::foreign_type ? own_ids_[ref.node] : other_ids_[ref.key()];
}

/// Some DIEs only stand for others.
TypeId Converter::first_id_of(Ref type) {
  const Ref first = type;
  Ref atomic;
  TypeId id;
  for (unsigned step = 0; !id; ++step) {
    if (!type) {
      id = void_type();
    } else if (type.tag() > Tag::foreign_type) {
      read(type).reject("a DIE that is no type is cited as one");
    } else if (id_slot(type) != 0) {
      id = TypeId(id_slot(type));
    } else if (step == limits::depth) {
      read(type).reject("types stand for each other in a loop, or beyond the limit of 1024");
    } else if (type.abbreviation().has(Attribute::signature)) {
      type = read(type).follow(Attribute::signature);
    } else if (type.tag() == Tag::atomic || type.tag() == Tag::other_qualifier) {
      atomic = type.tag() == Tag::atomic ? type : atomic;
      type = read(type).follow(Attribute::type);
    } else {
      id = enqueue({type.scan, type.node});
      id_slot(type) = id.value;
    }
  }
  if (atomic)
    id = padded_atomic(read(atomic), id);
  if (first)
    id_slot(first) = id.value;
  return id;
}

StringRef Converter::copy_name(const char* text) {
  if (!*text)
    return {};
  const size_t size = std::strlen(text) + 1;
  expenses_.add(size);
  const size_t start = more_strings_.size();
  if (size > INT32_MAX - start)
    fail(ECTF_CORRUPT, "the names of %s pass the limit of 2 GiB", out_.name.c_str());
  std::memcpy(more_strings_.extend(size), text, size);
  return *Strings::external_ref(start);
}

TypeId Converter::make(const RecordHead& head, Bytes payload) {
  const size_t start = made_.size();
  if (start > INT32_MAX)
    fail(ECTF_FULL);
  head.write(made_.extend(head.length()));
  made_.append(payload);
  expenses_.add(made_.size() - start);
  return enqueue({nullptr, static_cast<uint32_t>(start)});
}

/// A type of another source file has its name in that one's dict.
bool Converter::is_root(Ref type) const {
  return !type.is_local() &&
         (type.scan == home_ || !is_alone_ || (*type.scan)[0].tag != Tag::compile_unit);
}

void Converter::add_detail(uint32_t subject, uint32_t item, const char* name, uint64_t value) {
  expenses_.add(2 * sizeof(ctf_ext_detail_t));
  details_.push_back({current_.value, subject, item, name_for(name).value, value});
}

void Converter::for_each_tag(const Die& die, std::string_view kind,
                             const std::function<void(const char*)>& visit) {
  const auto text_of = [&](const Die& tag) {
    return std::strncmp(tag.text(Attribute::name), kind.data(), kind.size() + 1) == 0
               ? tag.text(Attribute::const_value)
               : nullptr;
  };
  std::vector<const char*> chain;
  for (Ref link = die.follow(Attribute::annotation); link;) {
    const Die tag = read(link);
    if (tag.tag() != Tag::chained_annotation || chain.size() == limits::depth)
      tag.reject("tags are damaged, loop, or pass the limit of 1024");
    chain.push_back(text_of(tag));
    link = tag.follow(Attribute::annotation);
  }
  for (auto text = chain.rbegin(); text != chain.rend(); ++text)
    if (*text)
      visit(*text);
  die.ref().for_each_child([&](Ref child) {
    expenses_.add(1);
    if (const char* text = child.tag() == Tag::child_annotation ? text_of(read(child)) : nullptr)
      visit(text);
  });
}

void Converter::add_declaration_tags(const Die& die, uint32_t item) {
  for_each_tag(die, "btf_decl_tag",
               [&](const char* text) { add_detail(CTF_EXT_DETAIL_DECL_TAG, item, text); });
}

} // namespace ctf::dwarf
