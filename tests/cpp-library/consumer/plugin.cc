#include <tensorproto/message.h>

extern "C" int countConfigBytes(const char* text) {
  return static_cast<int>(tensorproto::parseText("ConfigProto", text).value().encode().size());
}
