"""A small substitute for TF Serving: Predict, GetModelMetadata and GetModelStatus over gRPC."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import grpc
from grpc import StatusCode
from grpc_reflection.v1alpha import reflection

from classdict_tf.errors import ServerError
from classdict_tf.runtime.parallel import thread_count
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.serving import protocol
from classdict_tf.serving.versions import Servable, Versions
from classdict_tf.settings import Hosting

_GRACE_SECONDS = 10  # How long running requests may take to finish when the server stops.
_MAX_WAITING = 256  # Requests beyond this are refused, so that a flood cannot fill the memory.
_MAX_QUOTED = 100  # An error quotes only the start of a client's text, as gRPC limits its size.
# The field of a TensorProto for each kind of NumPy dtype.
_FIELDS = {"O": "string_val", "f": "float_val", "i": "int_val"}


class _Service(
    protocol.prediction_service_pb2_grpc.PredictionServiceServicer,  # type: ignore[misc]
    protocol.model_service_pb2_grpc.ModelServiceServicer,  # type: ignore[misc]
):
    """Its status codes are TF Serving's. The methods that it lacks answer UNIMPLEMENTED."""

    def __init__(self, versions: Versions, hosting: Hosting) -> None:
        self._versions, self._hosting = versions, hosting

    def Predict(self, request: Any, context: Any) -> Any:
        servable = self._servable(request, context)
        signature = request.model_spec.signature_name or protocol.TOKENS
        if signature not in servable.signature_defs:
            context.abort(
                StatusCode.FAILED_PRECONDITION, f'Serving signature key "{signature}" not found.'
            )
        declared = servable.signature_defs[signature]
        if fault := self._input_fault(request, declared):
            context.abort(StatusCode.INVALID_ARGUMENT, fault)
        response = protocol.predict_pb2.PredictResponse(model_spec=self._spec(servable, signature))
        for name, array in servable.run(signature, request.inputs).items():
            if name in request.output_filter or not request.output_filter:
                # Like TF Serving by default, fill the typed field and not tensor_content.
                tensor = response.outputs[name]
                tensor.dtype = declared.outputs[name].dtype
                tensor.tensor_shape.CopyFrom(tf.TensorShape(array.shape).as_proto())
                getattr(tensor, _FIELDS[array.dtype.kind]).extend(array.ravel().tolist())
        return response

    def GetModelMetadata(self, request: Any, context: Any) -> Any:
        if list(request.metadata_field) != ["signature_def"]:
            context.abort(StatusCode.INVALID_ARGUMENT, "metadata_field must be signature_def")
        servable, messages = self._servable(request, context), protocol.get_model_metadata_pb2
        response = messages.GetModelMetadataResponse(model_spec=self._spec(servable))
        response.metadata["signature_def"].Pack(
            messages.SignatureDefMap(signature_def=servable.signature_defs)
        )
        return response

    def GetModelStatus(self, request: Any, context: Any) -> Any:
        self._check_name(request, context)
        spec, response = request.model_spec, protocol.get_model_status_pb2.GetModelStatusResponse()
        states = {v: ("END", error) for v, error in self._versions.ended.items()}
        states[self._versions.current.version] = "AVAILABLE", ""
        for version, (state, error) in sorted(states.items(), reverse=True):
            if not spec.HasField("version") or spec.version.value == version:
                status = {"error_code": "UNKNOWN" if error else "OK", "error_message": error}
                response.model_version_status.add(version=version, state=state, status=status)
        if not response.model_version_status:
            context.abort(StatusCode.NOT_FOUND, f"Could not find version {spec.version.value}")
        return response

    def _check_name(self, request: Any, context: Any) -> None:
        name = request.model_spec.name
        if not name:
            context.abort(StatusCode.INVALID_ARGUMENT, "Missing ModelSpec name")
        if name != self._hosting.model_name:
            context.abort(
                StatusCode.NOT_FOUND, f"Servable not found for request: {name[:_MAX_QUOTED]}"
            )

    def _servable(self, request: Any, context: Any) -> Servable:
        self._check_name(request, context)
        spec, servable = request.model_spec, self._versions.current
        if spec.HasField("version_label"):
            context.abort(
                StatusCode.INVALID_ARGUMENT,
                f"Unrecognized servable version label: {spec.version_label[:_MAX_QUOTED]}",
            )
        if spec.HasField("version") and spec.version.value != servable.version:
            context.abort(
                StatusCode.NOT_FOUND,
                f"Servable not found for request: version {spec.version.value}",
            )
        return servable

    def _spec(self, servable: Servable, signature: str = "") -> dict[str, Any]:
        version = {"value": servable.version}
        return {"name": self._hosting.model_name, "version": version, "signature_name": signature}

    def _input_fault(self, request: Any, declared: Any) -> str:
        """What is wrong with the request's inputs, or an empty string."""
        if set(request.inputs) != set(declared.inputs):
            return f"the inputs must be {', '.join(sorted(declared.inputs))}"
        if not set(request.output_filter) <= set(declared.outputs):
            return f"the outputs are {', '.join(sorted(declared.outputs))}"
        sizes = set()
        for name, tensor in request.inputs.items():
            shape = [dimension.size for dimension in tensor.tensor_shape.dim]
            if tensor.dtype != declared.inputs[name].dtype or shape != [len(tensor.string_val)]:
                return f"{name} must be a DT_STRING tensor of rank 1, with every string given"
            sizes.add(shape[0])
        if len(sizes) > 1:
            return "the inputs must have the same length"
        if max(sizes) > self._hosting.max_batch:
            return f"a request may have {self._hosting.max_batch} rows"
        return ""


class Server:
    """Serves from construction until the `with` block ends; requests under way then finish."""

    def __init__(self, base_path: Path, hosting: Hosting = Hosting()) -> None:
        self._versions = Versions(base_path)
        options = [
            ("grpc.max_receive_message_length", hosting.max_request_mb << 20),
            ("grpc.so_reuseport", 0),  # Or a second server would silently share the port.
        ]
        pool = ThreadPoolExecutor(thread_count())
        self._server = grpc.server(pool, options=options, maximum_concurrent_rpcs=_MAX_WAITING)
        service = _Service(self._versions, hosting)
        protocol.prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(
            service, self._server
        )
        protocol.model_service_pb2_grpc.add_ModelServiceServicer_to_server(service, self._server)
        reflection.enable_server_reflection(protocol.SERVICES, self._server)  # For grpcurl.
        host = f"[{hosting.host}]" if ":" in hosting.host else hosting.host
        try:
            self.address = f"{host}:{self._server.add_insecure_port(f'{host}:{hosting.port}')}"
        except RuntimeError as error:
            raise ServerError(f"cannot listen on {host}:{hosting.port}; is it in use?") from error
        self._server.start()
        self._stopping = threading.Event()
        self._watcher = threading.Thread(
            target=self._watch, args=[hosting.poll_seconds], daemon=True
        )
        self._watcher.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._server.stop(_GRACE_SECONDS).wait()
        self._watcher.join()

    def _watch(self, seconds: float) -> None:
        while not self._stopping.wait(seconds):
            self._versions.poll()
