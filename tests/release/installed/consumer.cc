// A C++ user of the installed library, with its own libstdc++ beside the library's hidden one.

#include <ctf-ext.h>

#include <iostream>
#include <memory>
#include <stdexcept>

// NOLINTNEXTLINE(bugprone-exception-escape): the lambda is called only inside the try block
int main() {
  const std::unique_ptr<ctf_dict_t, decltype(&ctf_dict_close)> dict(ctf_create(nullptr),
                                                                    ctf_dict_close);
  if (!dict || ctf_add_struct(dict.get(), CTF_ADD_ROOT, "thrown") == CTF_ERR)
    return 1;
  const auto throw_name = [](ctf_id_t type, void* owner) -> int {
    throw std::runtime_error(ctf_type_name_raw(static_cast<ctf_dict_t*>(owner), type));
  };
  try {
    ctf_type_iter(dict.get(), throw_name, dict.get());
  } catch (const std::runtime_error& error) {
    std::cout << error.what() << '\n';
  }
}
