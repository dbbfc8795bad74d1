"""Asks TensorBoard's own plugins what they show for a log directory."""

import json

from tensorboard import context
from tensorboard.backend.event_processing import data_provider, plugin_event_multiplexer
from tensorboard.plugins import base_plugin
from tensorboard.plugins.histogram import histograms_plugin
from tensorboard.plugins.hparams import hparams_plugin
from tensorboard.plugins.image import images_plugin
from tensorboard.plugins.scalar import scalars_plugin
from tensorboard.plugins.text import text_plugin
from werkzeug import test

import tensorflow as tf


def query_plugins(log_directory, run):
    multiplexer = plugin_event_multiplexer.EventMultiplexer(tensor_size_guidance={})
    multiplexer.AddRunsFromDirectory(log_directory).Reload()
    provider = data_provider.MultiplexerDataProvider(multiplexer, log_directory)
    plugin_context = base_plugin.TBContext(logdir=log_directory, data_provider=provider)

    def request(plugin_class, route, body=None, **query):
        application = plugin_class(plugin_context).get_plugin_apps()[route]
        method = "GET" if body is None else "POST"
        builder = test.EnvironBuilder(method=method, query_string=query, json=body)
        environment = builder.get_environ()
        context.set_in_environ(environment, context.RequestContext())
        return test.Client(application).open(environment).data

    def request_tag(plugin_class, route, tag):
        return json.loads(request(plugin_class, route, run=run, tag=tag))

    [image] = request_tag(images_plugin.ImagesPlugin, "/images", "image")
    blob_key = image["query"].removeprefix("blob_key=")
    png = request(images_plugin.ImagesPlugin, "/individualImage", blob_key=blob_key)
    groups_request = {"sliceSize": 10, "allowedStatuses": ["STATUS_UNKNOWN"]}
    return {
        "scalars": request_tag(scalars_plugin.ScalarsPlugin, "/scalars", "loss"),
        "histograms": request_tag(histograms_plugin.HistogramsPlugin, "/histograms", "weights"),
        "text": request_tag(text_plugin.TextPlugin, "/text", "notes"),
        "pixels": tf.io.decode_png(png).numpy().tolist(),
        "hparams": json.loads(
            request(hparams_plugin.HParamsPlugin, "/session_groups", groups_request)
        )["sessionGroups"],
    }
