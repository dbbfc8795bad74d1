#include "detect/unsupported_formats.h"

#include <algorithm>

#include "detect/onnx.h"
#include "text/lexer.h"

namespace tensorproto::detect {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExportFromKeras =
    "load it in Keras, call model.export(directory), and open that directory";
constexpr std::string_view kUsePyTorch = "read it with PyTorch";
constexpr std::string_view kSaveAsUtf8 = "save it as UTF-8";

constexpr UnsupportedFormat describeMedia(std::string_view description) {
  return {description, {}, ErrorHint::kEncodeTensor};
}

struct Signature {
  size_t offset;
  std::string_view magic;
  UnsupportedFormat format;
  // A string that must also occur in the head.
  std::string_view substring = {};
};

// The first match is used, so specific signatures precede general ones.
constexpr Signature kSignatures[] = {
    {0,
     "version https://git-lfs",
     {"a Git LFS pointer, not the file that it stands for",
      "run git lfs pull, or download the file itself"}},
    {0,
     "/annex/objects/",
     {"a git-annex pointer, not the file that it stands for", "run git annex get"}},
    {4,
     "TFL3",
     {"a TensorFlow Lite (TFLite) model, which is a FlatBuffer and not protobuf",
      "read it with LiteRT, or open the SavedModel that it was converted from"}},
    {0,
     "\x89HDF\r\n\x1a\n",
     {"an HDF5 file, such as a Keras .h5 model or its weights", kExportFromKeras}},
    {0,
     "PK\3\4",
     {"a Keras model (a .keras zip archive)", kExportFromKeras},
     "metadata.json{\"keras_version\""},
    {0, "PK\3\4", {"a Keras model (a .keras zip archive)", kExportFromKeras}, "model.weights.h5"},
    {0, "PK\3\4", {"a PyTorch file (a zip archive)", kUsePyTorch}, "data.pkl"},
    {0, "PK\3\4", kZipArchive},
    {0, "PK\5\6", kZipArchive},
    {0, "\x93NUMPY", {"a NumPy .npy array, not protobuf", "save it as a .npy file, and open that"}},
    {8, "{\"", kSafetensorsFile, "\"data_offsets\""},
    {8, "{\"__metadata__\"", kSafetensorsFile},
    {0, "GGUF", {"a GGUF model", "read it with llama.cpp or the gguf library"}},
    {0, "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46", {"a PyTorch file (a pickle)", kUsePyTorch}},
    {0, "\x80\x02", {"a Python pickle", "read it with Python"}},
    {0, "\x80\x03", {"a Python pickle", "read it with Python"}},
    {0, "\x80\x04\x95", {"a Python pickle", "read it with Python"}},
    {0, "\x80\x05\x95", {"a Python pickle", "read it with Python"}},
    {0, "PAR1", {"a Parquet file", "read it with a Parquet library"}},
    {0, "ARROW1", {"an Arrow file", "read it with an Arrow library"}},
    {0, "SQLite format 3", {"an SQLite database", "read it with SQLite"}},
    {0, "\x89PNG", describeMedia("a PNG image")},
    {0, "\xff\xd8\xff", describeMedia("a JPEG image")},
    {0, "GIF8", describeMedia("a GIF image")},
    {8, "WEBP", describeMedia("a WebP image")},
    {0, "II*\0"sv, describeMedia("a TIFF image")},
    {8, "WAVE", describeMedia("a WAV recording")},
    {0, "%PDF-", {"a PDF document", "check that it is the file that you meant"}},
    {0, "\177ELF", {"a program or a shared library", "check that it is the file that you meant"}},
    {257, "ustar", kTarArchive},
    {0, "\x1f\x8b\x08", {"gzip data", kUnpack}},
    {0, "BZh", {"bzip2 data", kUnpack}, "1AY&SY"},
    {0,
     "\xfd"
     "7zXZ",
     {"xz data", kUnpack}},
    {0, "\x28\xb5\x2f\xfd", {"Zstandard data", kUnpack}},
    {0, "\x04\x22\x4d\x18", {"LZ4 data", kUnpack}},
    {0, "\xff\x06\0\0sNaPpY"sv, {"data in Snappy's framing format", kUnpack}},
    {0, "\x82SNAPPY", {"data in snappy-java's framing format", kUnpack}},
    {0, "SEQ\x06", {"a Hadoop SequenceFile", "read it with Hadoop or Spark"}},
    {0,
     "\x83\xaf\x70\xd1\x0d\x88\x4a\x3f",
     {"an ArrayRecord or Riegeli file, not TFRecord",
      "read it with the array_record or riegeli library"}},
    {0, "7z\xbc\xaf", {"a 7-Zip archive", kUnpack}},
    {0, "Rar!\x1a", {"a RAR archive", kUnpack}},
    {0, "\xff\xfe\0\0"sv, {"UTF-32 text", kSaveAsUtf8}},
    {0, "\0\0\xfe\xff"sv, {"UTF-32 text", kSaveAsUtf8}},

    {0,
     "fileFormatVersion:",
     {"a Unity .meta file (YAML), not a MetaGraphDef", "open the asset beside it"}},
};

struct NameSignature {
  std::string_view path;
  UnsupportedFormat format;
};

constexpr UnsupportedFormat kTensorFlowJs = {
    "a TensorFlow.js model.json, whose weights are in other files",
    "open it as a file, without a type; in a graph model, the value of modelTopology is a GraphDef "
    "in JSON"};
constexpr UnsupportedFormat kWeightsManifest = {
    "a TensorFlow.js weights manifest, whose weights are in other files",
    "open it as a file, without a type"};
constexpr UnsupportedFormat kServingRest = {
    "a request or response of TensorFlow Serving's REST API, which is plain JSON and not "
    "protobuf's",
    "read it with a JSON parser"};
constexpr UnsupportedFormat kPipeline =
    describeUnknownSchema("a pipeline config of the Object Detection API");

constexpr NameSignature kJsonNames[] = {
    {"modelTopology", kTensorFlowJs},
    {"weightsManifest", kTensorFlowJs},
    {"metadata.signature_def",
     {"model metadata from TensorFlow Serving's REST API, which is not protobuf's JSON",
      "the value of metadata.signature_def is a SignatureDefMap in JSON"}},
    {"instances", kServingRest},
    {"predictions", kServingRest},
    {"class_name", {"the JSON config of a Keras model", kExportFromKeras}},
    {"cells", {"a Jupyter notebook", "check that it is the file that you meant"}},
};

constexpr NameSignature kTextNames[] = {
    {"train_config", kPipeline},
    {"model.ssd", kPipeline},
    {"model.faster_rcnn", kPipeline},
    {"item.id", describeUnknownSchema("a label map of the Object Detection API")},
    {"op.graph_op_name",
     {"an ApiDefs file, in a dialect of text format that has <<END blocks",
      "read it with TensorFlow's own tools"}},
    {"feed.id", describeUnknownSchema("a tf2xla config")},
    {"feature.presence", describeUnknownSchema("a TensorFlow Metadata schema")},
    {"layer.bottom", describeUnknownSchema("a Caffe network")},
    {"input.data_type", describeUnknownSchema("a Triton model config")},
    {"node.calculator", describeUnknownSchema("a MediaPipe graph")},
};

bool startsWithAnyCase(std::string_view text, std::string_view lowerCase) {
  return std::ranges::equal(text.substr(0, lowerCase.size()), lowerCase, {},
                            [](char c) { return static_cast<char>(isLetter(c) ? c | 0x20 : c); });
}

std::optional<UnsupportedFormat> detectMarkup(std::string_view head) {
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n\xef\xbb\xbf"), head.size()));
  for (const std::string_view start : {"<!doctype html", "<html", "<head", "<body", "<!--"}) {
    if (!startsWithAnyCase(head, start)) continue;
    return UnsupportedFormat{
        "an HTML page, as saved from a link to a preview, a sign-in or an error",
        "download the raw file instead"};
  }
  if (!head.starts_with("<?xml")) return {};
  return UnsupportedFormat{"XML, such as a storage service's error response",
                           "read it in a text editor"};
}

// A Hadoop block is its uncompressed size and a chunk's compressed size, as big-endian 32-bit
// integers, and then raw Snappy data: the chunk's uncompressed size as a varint, and a literal.
bool isHadoopSnappy(std::string_view head) {
  constexpr size_t kHeaderBytes = 8;
  constexpr size_t kMaxVarintBytes = 5;
  if (head.size() <= kHeaderBytes + kMaxVarintBytes) return false;
  const uint32_t blockSize = std::byteswap(load<uint32_t>(head.data()));
  const uint32_t compressedSize = std::byteswap(load<uint32_t>(&head[4]));
  uint64_t chunkSize = 0;
  size_t offset = kHeaderBytes;
  for (int shift = 0; offset < kHeaderBytes + kMaxVarintBytes; shift += 7) {
    chunkSize |= uint64_t{head[offset] & 0x7fU} << shift;
    if ((head[offset++] & 0x80) == 0) break;
  }
  // Snappy expands by at most 32 + n / 6 bytes, and a 3-byte copy yields at most 64.
  return chunkSize > 0 && chunkSize <= blockSize && (head[offset] & 3) == 0 &&
         compressedSize > chunkSize / 32 && compressedSize <= 32 + chunkSize + (chunkSize / 6);
}

// Detects UTF-16 without a byte order mark by the zero byte of each ASCII character.
bool isUtf16(std::string_view head) {
  constexpr size_t kSampleBytes = 12;
  if (head.size() < kSampleBytes) return false;
  const size_t zeros = head[0] == 0 ? 0 : 1;
  for (size_t i = 0; i < kSampleBytes; ++i) {
    if (i % 2 == zeros ? head[i] != 0 : head[i] < '\t') return false;
  }
  return true;
}

}  // namespace

std::optional<UnsupportedFormat> detectFormatBySignature(Context& context, std::string_view head) {
  for (const auto& [offset, magic, format, substring] : kSignatures) {
    if (offset < head.size() && head.substr(offset).starts_with(magic) &&
        head.contains(substring)) {
      return format;
    }
  }

  if (startsOnnxModel(context, head))
    return UnsupportedFormat{
        "an ONNX model, whose schema is onnx.proto", {}, ErrorHint::kLoadSchema};
  if (startsOnnxTensor(context, head)) {
    return UnsupportedFormat{
        "an ONNX tensor, which differs from TensorFlow's TensorProto", {}, ErrorHint::kLoadSchema};
  }
  if (isHadoopSnappy(head)) return kHadoopSnappy;
  if (isUtf16(head)) return UnsupportedFormat{"UTF-16 text without a byte order mark", kSaveAsUtf8};
  return detectMarkup(head);
}

std::optional<UnsupportedFormat> detectFormatByNames(const Outline& outline) {
  if (outline.isJsonArray && outline.has("weights.dtype")) return kWeightsManifest;
  using Table = std::span<const NameSignature>;
  for (const auto& [path, format] : outline.isJson ? Table(kJsonNames) : Table(kTextNames)) {
    if (outline.has(path)) return format;
  }
  return {};
}

}  // namespace tensorproto::detect
