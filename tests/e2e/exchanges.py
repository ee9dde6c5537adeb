"""Requests and replies in protobuf's JSON form, as tests/fixtures keeps them."""

from google.protobuf.json_format import MessageToDict, ParseDict

from python_sample import baize_client, baize_pb2


def ask(address, requests):
    """Returns the replies, without their ids."""
    replies = []
    with baize_client.Client(address) as client:
        for request in requests:
            message = ParseDict(request, baize_pb2.Request())
            reply = client.call(**{field.name: value for field, value in message.ListFields()})
            reply.ClearField("id")
            replies.append(MessageToDict(
                reply, including_default_value_fields=True, preserving_proto_field_name=True))
    return replies
