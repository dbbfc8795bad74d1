#include "summary/hparams.h"

#include <bit>

#include "summary/fields.h"

namespace tensorproto::summary {
namespace {

enum class HparamsPluginField : uint8_t { kSessionStartInfo = 3 };
enum class SessionField : uint8_t { kHparams = 1 };
enum class EntryField : uint8_t { kKey = 1, kValue = 2 };
// The members of google.protobuf.Value that TensorBoard shows.
enum class HparamValueField : uint8_t { kNumber = 2, kString = 3, kBool = 4 };

bool readHparamValue(Reader& reader, Range value, Hparam& hparam) {
  return forEachField(reader, value, [&](uint32_t tag, const WireField& field) {
    if (tag == makeFieldTag(HparamValueField::kNumber, WireType::kFixed64)) {
      hparam.type = Hparam::Type::kNumber;
      hparam.number = std::bit_cast<double>(field.value);
    } else if (tag == makeFieldTag(HparamValueField::kString)) {
      hparam.type = Hparam::Type::kString;
      hparam.text = field.payload();
    } else if (tag == makeFieldTag(HparamValueField::kBool, WireType::kVarint)) {
      hparam.type = Hparam::Type::kBool;
      hparam.number = field.value == 0 ? 0 : 1;
    }
    return true;
  });
}

bool appendHparam(Reader& reader, Range entry, std::vector<Hparam>& hparams) {
  Hparam hparam;
  TRY(forEachField(reader, entry, [&](uint32_t tag, const WireField& field) {
    if (tag == makeFieldTag(EntryField::kKey)) hparam.name = field.payload();
    return tag != makeFieldTag(EntryField::kValue) ||
           readHparamValue(reader, field.payload(), hparam);
  }));
  if (hparam.type != Hparam::Type::kUnsupported) hparams.push_back(hparam);
  return true;
}

}  // namespace

bool appendHparams(Reader& reader, Range pluginData, std::vector<Hparam>& hparams) {
  return forEachChild(
      reader, pluginData, HparamsPluginField::kSessionStartInfo, [&](Range session) {
        return forEachChild(reader, session, SessionField::kHparams,
                            [&](Range entry) { return appendHparam(reader, entry, hparams); });
      });
}

}  // namespace tensorproto::summary
