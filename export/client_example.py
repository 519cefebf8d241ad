"""Classifies one name with nothing but tensorflow-serving-api.

python export/client_example.py 127.0.0.1:8500 星のやに泊まっています。 星のや Hoshinoya
"""

import sys

import grpc
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

server, sentence, name, english = sys.argv[1:]
request = predict_pb2.PredictRequest(model_spec={"name": "classdict", "signature_name": "raw"})
for key, text in {"sentence": sentence, "name": name, "english": english}.items():
    request.inputs[key].CopyFrom(tf.make_tensor_proto([text]))
with grpc.insecure_channel(server) as channel:
    response = prediction_service_pb2_grpc.PredictionServiceStub(channel).Predict(request, 30)
print(response.outputs["class"].string_val[0].decode(), response.outputs["confidence"].float_val[0])
