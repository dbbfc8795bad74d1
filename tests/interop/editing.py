"""Reads text format with Python's protobuf, for editing.interop.js."""

import base64

from google.protobuf import descriptor_pb2, message_factory, text_format


def parse_texts(descriptor_set, type_name, texts, uses_merge):
    """Returns the base64 encoding of each text's message, or None where the parser rejects it."""
    files = descriptor_pb2.FileDescriptorSet.FromString(base64.b64decode(descriptor_set)).file
    message_class = message_factory.GetMessages(files)[type_name]
    parse = text_format.Merge if uses_merge else text_format.Parse

    def encode_text(text):
        try:
            return base64.b64encode(parse(text, message_class()).SerializeToString()).decode()
        except text_format.ParseError:
            return None

    return [encode_text(text) for text in texts]
