// A Specctra design, and a session for it.
#include "formats/specctra/dsn_reader.hpp"
#include "formats/specctra/ses.hpp"
#include "fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return wb::fuzz::try_reading(data, size, [](std::string_view bytes) {
    const wb::fuzz::TwoFiles files(bytes);
    wb::read_ses(files.second, wb::read_dsn(files.first).pcb);
  });
}
