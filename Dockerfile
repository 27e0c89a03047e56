FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/inkwright \
    && /opt/inkwright/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/inkwright /opt/inkwright
RUN useradd --uid 10001 --create-home inkwright && install -d -o inkwright -m 700 /data
USER inkwright
ENV PATH=/opt/inkwright/bin:$PATH INKWRIGHT_DATA_DIR=/data
VOLUME /data
ENTRYPOINT ["inkwright"]
CMD ["run"]
