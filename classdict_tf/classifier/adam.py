"""Adam, with each update in one TensorFlow op."""

from typing import Any

from classdict_tf.classifier.tables import Tensor
from classdict_tf.runtime.quiet_tensorflow import keras, tf

_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-7  # The defaults of keras.optimizers.Adam.


class FusedAdam(keras.optimizers.Optimizer):  # type: ignore[misc]
    """The updates of keras.optimizers.Adam, which passes over the weights ten times for each."""

    def build(self, variables: list[Any]) -> None:
        super().build(variables)
        moments = self.add_optimizer_variables(variables, ["momentum", "velocity"])
        self._positions = {id(variable.value): n for n, variable in enumerate(variables)}
        self._first_moments, self._second_moments = moments

    def update_step(self, gradient: Tensor, variable: Any, learning_rate: Tensor) -> None:
        position, step = self._positions[id(variable)], tf.cast(self.iterations + 1, tf.float32)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._first_moments[position].handle,
            v=self._second_moments[position].handle,
            beta1_power=_BETA_1**step,
            beta2_power=_BETA_2**step,
            lr=tf.convert_to_tensor(learning_rate),
            beta1=_BETA_1,
            beta2=_BETA_2,
            epsilon=_EPSILON,
            grad=gradient,
        )
