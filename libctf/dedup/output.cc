#include "dedup/output.h"

#include "dedup/detail_key.h"

namespace ctf {

void ExtensionWriter::allocate() {
  out_.records.reserve(records_);
  out_.names.reserve(names_);
  next_ = out_.storage.emplace_back(bytes_).data();
}

std::byte* ExtensionWriter::put(const ClassKey& key, bool is_root) {
  const Record record = key.record();
  std::byte* to = std::exchange(next_, next_ + record.length());
  std::memcpy(to, record.data(), record.length());
  RecordHead head = RecordHead::of(record);
  head.is_root = is_root;
  store(to + Record::info_field, head.info_word());

  const char* name = key.name();
  const auto take_name = [&] {
    StringRef ref;
    if (*name) {
      ref = Strings::added_ref(earlier_names_ + out_.names.size());
      out_.names.push_back(name);
    }
    name += std::strlen(name) + 1;
    return ref;
  };
  record.for_each_name_field([&](size_t field) { store(to + field, take_name()); });
  while (reinterpret_cast<const std::byte*>(name) != key.bytes() + key.size) {
    const auto detail = load<DetailKey>(std::exchange(name, name + sizeof(DetailKey)));
    out_.facts.add(TypeIndex(out_.records.size()), detail.named(take_name()));
  }
  out_.records.emplace_back(to);
  return to;
}

OutputFiller::OutputFiller(std::span<const Input> inputs, std::shared_ptr<const void> names)
    : provenance_(inputs[0].dict->provenance()), names_owner_(std::move(names)) {
  for (const Input& input : inputs) {
    const Provenance& other = input.dict->provenance();
    const Compilers compilers =
        other.compilers == provenance_.compilers ? other.compilers : Compilers::unknown;
    if (other.elf_model != provenance_.elf_model || other.machine != provenance_.machine)
      provenance_ = {};
    provenance_.compilers = compilers;
  }
}

void OutputFiller::fill(Dict& dict, Extension extension, const char* cu_name,
                        const ArrayTraits& arrays) const {
  extension.names_owner = names_owner_;
  extension.cu_name = cu_name;
  extension.provenance = provenance_;
  extension.arrays = arrays;
  dict.extend(std::move(extension));
}

} // namespace ctf
