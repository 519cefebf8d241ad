# CLASSDICT_WORK_DIR=/absolute/path/to/work docker compose -f export/compose.yaml up
services:
  classdict:
    image: tensorflow/serving:2.20.0
    command:
      - --model_config_file=/config/models.config
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
    # TF Serving has no authentication, so its ports are published on loopback only.
    ports:
      - 127.0.0.1:8500:8500
      - 127.0.0.1:8501:8501
    volumes:
      - ${CLASSDICT_WORK_DIR:?name a work directory}/serving:/models/classdict:ro
      - .:/config:ro
