#include <sys/resource.h>

#include <algorithm>
#include <random>
#include <thread>

#include "check.h"

using namespace tensorproto;
using enum ErrorCode;
using Strings = std::vector<std::string>;

static Message createTrain() {
  return TypeRegistry::load(toBytes(readFile("train.binpb")))
      .value()
      .createMessage("Train")
      .value();
}

static Message parseGraph() {
  return parseText("GraphDef", R"(
    node { name: "x" op: "Const" attr { key: "T" value { type: DT_HALF } } }
    node { name: "y" op: "Add" input: ["a", "b", "c"] })")
      .value();
}

TEST(encodesConfigBytes) {
  const std::expected<Message, Error> config =
      parseText("tensorflow.ConfigProto", "gpu_options { allow_growth: true }");
  const std::vector<std::byte> encoded = config->encode();
  check(std::ranges::equal(encoded, toBytes("\x32\x02\x20\x01")));
  check(config == parseJson("ConfigProto", R"({"gpuOptions": {"allowGrowth": true}})").value());
  check(config != createMessage("ConfigProto").value());
  check(createMessage("RunOptions").value() != createMessage("ConfigProto").value());
  check(config->toJson({.protoNames = true}) == R"({"gpu_options":{"allow_growth":true}})");
  checkError(config->toJson({.indent = 11}), kInvalidArgument, "indent");
}

TEST(resolvesTypeNames) {
  check(createMessage("SavedObject").value().typeName() == "tensorflow.SavedObject");
  check(createMessage("Dim").value().typeName() == "tensorflow.TensorShapeProto.Dim");
  check(createMessage("type.googleapis.com/tensorflow.Event").value().typeName() ==
        "tensorflow.Event");
  check(createMessage("serving.ModelSpec").value().typeName() == "tensorflow.serving.ModelSpec");
  checkError(createMessage("ConfigProt"), kUnknownType, "did you mean ConfigProto?");
  checkError(createMessage("Experimental"), kUnknownType, "tensorflow.GPUOptions.Experimental");
  checkError(createMessage("ConfigProto.DeviceCountEntry"), kUnknownType, "unknown");
  checkError(createMessage(""), kUnknownType, "unknown");
  check(std::ranges::contains(TypeRegistry::getBuiltin().listTypeNames(), "tensorflow.Example"));
}

TEST(reportsInvalidInput) {
  const auto text = parseText("ConfigProto", "gpu_options {\n  allow_grwth: true\n}");
  checkError(text, kUnknownField, "line 2, column 3: ");
  check(text.error().location.line == 2);
  check(parseText("ConfigProto", "future: 1", {.ignoreUnknown = true}).has_value());
  checkError(parseJson("ConfigProto", "{"), kInvalidJson, "line 1");
  checkError(decodeMessage("ConfigProto", toBytes("\x32\x05\x20")), kTruncated, "(at byte ");
  checkError(decodeMessage("ConfigProto", toBytes("gpu_options { allow_growth: true }")),
             kInvalidBinary, "parseText");
  check(decodeMessage("ConfigProto", {}).value().encode().empty());
  check(parseText("ConfigProto", {}).value().encode().empty());

  const Message unknown = decodeMessage("ConfigProto", toBytes("\xf8\x07\x01")).value();
  check(std::ranges::equal(Message(unknown).encode(), toBytes("\xf8\x07\x01")));
  checkError(unknown.toJson(), kUnknownField, "ignoreUnknown");
  check(unknown.toJson({.ignoreUnknown = true}) == "{}");
}

TEST(appliesLimits) {
  const std::string text = "gpu_options { experimental {} }";
  checkError(parseText("ConfigProto", text, {.limits = {.maxDepth = 1}}), kLimitExceeded,
             "Limits::maxDepth");
  checkError(parseText("ConfigProto", text, {.limits = {.maxMessageBytes = 8}}), kLimitExceeded,
             "Limits::maxMessageBytes");
  checkError(createMessage("ConfigProto", {.maxDepth = 501}), kInvalidArgument, "at most 500");
  checkError(createMessage("ConfigProto", {.maxMessageBytes = UINT64_MAX}), kInvalidArgument,
             "maxMessageBytes");

  Message train = createTrain();
  for (int depth = 0; depth < 100; ++depth) train.set("parent", train).value();
  checkError(train.set("parent", train), kLimitExceeded, "Limits::maxDepth");
}

TEST(readsFieldsByPath) {
  const Message graph = parseGraph();
  check(graph.get<std::string>("node[1].op") == "Add");
  check(graph.get<std::string>(R"(node["y"].input[2])") == "c");
  check(graph.get<Strings>("node[1].input") == Strings{"a", "b", "c"});
  check(graph.get<std::string>(R"(node[0].attr["T"].type)") == "DT_HALF");
  check(graph.get<int>(R"(node[0].attr["T"].type)") == 19);
  check(graph.get<int64_t>("versions.producer") == 0);
  check(graph.get<std::vector<Message>>("node").value()[1].get<std::string>("name") == "y");
  check(graph.size("node") == 2U && graph.size("library.function") == 0U);
  check(graph.getKeys("node[0].attr") == Strings{"T"});
  for (const char* path : {"node", "node[1]", R"(node[0].attr["T"])"}) check(graph.has(path), path);
  for (const char* path :
       {"versions", "node[2].op", "node[0].device", R"(node["z"])", R"(node[0].attr["U"].type)"}) {
    check(!graph.has(path), path);
  }
}

TEST(rejectsInvalidPaths) {
  const Message graph = parseGraph();
  checkError(graph.get<std::string>("node[2].op"), kMissingField,
             "node[2]: no such element: node has size 2");
  checkError(graph.get<int>(R"(node[0].attr["U"].type)"), kMissingField, "no such key");
  checkError(graph.tryHas("node[0].opp"), kUnknownField, "did you mean op?");
  checkError(graph.tryHas("versions.minConsumer"), kUnknownField, "min_consumer");
  checkError(graph.get<int>("node[0].op"), kWrongType, "op has type string");
  checkError(graph.get<std::string>("node[1].input"), kWrongType, "repeated string");
  checkError(graph.get<Strings>("node[1].op"), kWrongType, "expected a repeated field");
  checkError(graph.tryHas("node.op"), kWrongType, "repeated tensorflow.NodeDef");
  checkError(graph.tryHas("versions[0]"), kWrongType, "expected a repeated field or a map");
  checkError(graph.size("versions"), kWrongType, "tensorflow.VersionDef");
  checkError(graph.getKeys("node"), kWrongType, "expected a map");
  for (const char* path :
       {"", ".", "node[", "node[0", "node[0].", "node[-1]", "node[010]", "node[1.5]", "node[0]op",
        "node[0][0]", "node[99999999999999999999]", "node[0].attr[T]", "node[0].attr[\"T]",
        "node[1].input[\"a\"]", "versions#.producer"}) {
    checkError(graph.tryHas(path), kInvalidArgument, path);
  }
}

TEST(modifiesFieldsByPath) {
  Message graph = parseGraph();
  const Message original = graph;
  graph.set("versions.bad_consumers", std::vector{1, -2, 3}).value();
  graph.set("versions.bad_consumers[0]", 9).value();
  graph.append("versions.bad_consumers", 4).value();
  graph.clear("versions.bad_consumers[1]").value();
  graph.set(R"(node[0].attr["T"].i)", -7).value();
  graph.set(R"(node[0].attr["A"].type)", DataType::kInt64).value();
  graph.set(R"(node[0].attr["M"].list.type)", {"DT_BOOL", 1}).value();
  graph.set(R"(node[0].attr["Z"].f)", 0.5).value();
  graph.clear(R"(node[0].attr["Z"])").value();
  graph.clear(R"(node[0].attr["absent"])").value();
  graph.clear("library.function").value();
  graph.append("node", graph.get<Message>("node[1]").value()).value();
  graph.set("node[2].input", {}).value();
  graph.clear("node[1]").value();
  check(graph == parseText("GraphDef", R"(
    node { name: "x" op: "Const"
           attr { key: "T" value { i: -7 } }
           attr { key: "M" value { list { type: [DT_BOOL, DT_FLOAT] } } }
           attr { key: "A" value { type: DT_INT64 } } }
    node { name: "y" op: "Add" }
    versions { bad_consumers: [9, 3, 4] })")
                     .value(),
        graph.toText().value());
  check(graph.getKeys("node[0].attr") == Strings{"A", "M", "T"});
  check(original == parseGraph());

  const std::string key = "a\"].b\\\n\u00e9";
  graph.set("node[0].attr[" + quoteKey(key) + "].s", toBytes("\xff")).value();
  check(graph.getKeys("node[0].attr").value().back() == key);
}

TEST(leavesMessageUnchangedOnError) {
  Message graph = parseGraph();
  checkError(graph.set("versions.producer", int64_t{1} << 31), kInvalidValue,
             "versions.producer: 2147483648 is out of range for int32");
  checkError(graph.set("versions.producer", 1.0), kWrongType, "int32");
  checkError(graph.set("versions.producer", true), kWrongType, "got a bool");
  checkError(graph.set("versions.producer", "1"), kWrongType, "got a string");
  checkError(graph.set(R"(node[0].attr["N"].b)", 1), kWrongType, "bool");
  checkError(graph.set(R"(node[0].attr["N"].f)", 1e39), kInvalidValue, "out of range for float");
  checkError(graph.set(R"(node[0].attr["N"].type)", "DT_FLOT"), kInvalidValue, "DT_FLOAT");
  checkError(graph.set("node[0].op", "\xff"), kInvalidUtf8, "UTF-8");
  checkError(graph.set("node[1].input", {"d", 5}), kWrongType, "string");
  checkError(graph.set("node[1].input", "d"), kWrongType, "repeated string");
  checkError(graph.set("node[5].op", "Add"), kMissingField, "node[5]");
  checkError(graph.set("versions", graph), kWrongType, "tensorflow.VersionDef");
  checkError(graph.append("node[0].op", "Add"), kWrongType, "expected a repeated field");
  checkError(graph.append("node[0].attr", 1), kWrongType, "map<string, tensorflow.AttrValue>");
  checkError(graph.clear("node[5]"), kMissingField, "node[5]");
  check(graph == parseGraph());
}

TEST(usesLoadedSchemas) {
  Message train = createTrain();
  check(train.get<int>("batch_size") == 32 && !train.has("batch_size"));
  check(train.get<double>("parent.rate") == -0.5);
  check(train.get<std::string>("title") == "a\"b");
  check(train.get<std::string>("magic") == "\x01\xff");
  check(train.get<std::string>("mode") == "FAST");
  checkError(train.set("mode", 4), kInvalidValue, "demo.Mode");
  checkError(train.set("batch_size", -1), kInvalidValue, "uint32");

  train.set("seed", UINT64_MAX).value();
  check(train.get<uint64_t>("seed") == UINT64_MAX);
  checkError(train.get<int64_t>("seed"), kInvalidValue, "18446744073709551615 is out of range");
  for (const char* path : {"labels[5]", "labels[-5]", "labels[0]"}) train.set(path, path).value();
  check(train.getKeys("labels") == Strings{"-5", "0", "5"});
  train.set("variants[true].[demo.note]", "first").value();
  check(train.get<std::string>("variants[1].[demo.note]") == "first");
  train.set("flags", {true, false}).value();
  check(train.get<std::vector<bool>>("flags") == std::vector{true, false});

  // This message has the same type name, from another registry.
  Message other = createTrain();
  other.set("parent", train).value();
  check(other.get<Message>("parent") == train);
  other.set("extra", train).value();
  check(other.get<std::string>("extra.type_url") == "type.googleapis.com/demo.Train");
  check(other.unpackAny("extra") == train);
  checkError(other.unpackAny("parent"), kWrongType, "google.protobuf.Any");

  train.set("model.name", "a").value();
  train.clear("model.name").value();
  checkError(train.tryEncode(), kMissingField, "model.name");
  checkError(TypeRegistry::load(toBytes("\x0a\x7f")), kInvalidSchema, "descriptor set");
}

TEST(boundsMemoryOfRepeatedModifications) {
  Message node = createMessage("NodeDef").value();
  const std::string value(1 << 20, 'x');
  for (int count = 0; count < 1000; ++count) node.set(R"(attr["a"].s)", value).value();
  for (int count = 0; count < 50'000; ++count) node.append("input", "x").value();
  check(node.size("input") == 50'000U && node.get<std::string>(R"(attr["a"].s)") == value);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  check(usage.ru_maxrss < 600 << 10, std::to_string(usage.ru_maxrss) + " KiB");
}

TEST(sharesMessagesBetweenThreads) {
  const std::string text =
      R"(device_count { key: "b" value: 2 } device_count { key: "a" value: 1 })";
  const Message shared = parseText("ConfigProto", text).value();
  std::vector<std::jthread> threads;
  for (int index = 0; index < 4; ++index) {
    threads.emplace_back([&] {
      for (int count = 0; count < 200; ++count) {
        check(parseJson("ConfigProto", shared.toJson().value()) == shared);
        check(decodeMessage("ConfigProto", shared.encode()) == Message(shared));
        check(shared.get<int>(R"(device_count["b"])") == 2);
      }
    });
  }
}

TEST(handlesMutatedMessagesAndPaths) {
  std::mt19937 random(1);
  const auto mutate = [&](std::string input) {
    input[random() % input.size()] = static_cast<char>(random());
    return random() % 4 == 0 ? input.substr(0, random() % input.size()) : input;
  };
  const std::string binary = readFile("session-config.pb");
  const std::string text = readFile("session-config.txt");
  const std::string json = readFile("session-config.json");
  const std::string descriptorSet = readFile("train.binpb");
  for (int count = 0; count < 1000; ++count) {
    for (const auto& message :
         {decodeMessage("ConfigProto", toBytes(mutate(binary))),
          parseText("ConfigProto", mutate(text)), parseJson("ConfigProto", mutate(json))}) {
      check(message ? decodeMessage("ConfigProto", message->encode()) == *message
                    : !message.error().reason.empty());
    }
    const auto registry = TypeRegistry::load(toBytes(mutate(descriptorSet)));
    check(registry || registry.error().code == kInvalidSchema);

    Message graph = parseGraph();
    const std::string path = mutate(R"(node["x"].attr["T"].list.i)");
    check(graph.append(path, 5) ? graph.size(path) == 1U : graph == parseGraph(), path);
  }
}
