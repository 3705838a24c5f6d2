FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 SEVENUP_DATA_DIR=/data
RUN useradd --uid 1000 sevenup && install -d -o sevenup -m 700 /data

# The pinned libraries come first, so that a change to the code reuses their layer.
COPY requirements.txt /source/
RUN pip install -r /source/requirements.txt
COPY . /source
RUN pip install --no-deps /source

USER sevenup
WORKDIR /data
EXPOSE 8000
CMD ["sevenup", "serve", "--host", "0.0.0.0"]
