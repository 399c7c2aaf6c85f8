package io.counters.etcd;

import io.counters.support.LazyConnection;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthenticateRequest;
import io.etcd.jetcd.api.AuthenticateResponse;
import io.grpc.CallCredentials;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.concurrent.Executor;

/** Gives each call a token. Calls share one login, since a password costs etcd a bcrypt hash. Thread-safe. */
final class TokenCredentials extends CallCredentials {
    private static final Metadata.Key<String> TOKEN = Metadata.Key.of("token", Metadata.ASCII_STRING_MARSHALLER);

    /** A user and password. */
    record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    private final LazyConnection<AuthenticateResponse> session;

    TokenCredentials(Channel channel, Login login) {
        AuthenticateRequest request = AuthenticateRequest.newBuilder()
                .setName(login.user())
                .setPassword(login.password())
                .build();
        session = new LazyConnection<>(
                () -> UnaryCall.send(channel.newCall(AuthGrpc.getAuthenticateMethod(), CallOptions.DEFAULT), request),
                token -> {});
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The applier gets either outcome.
    public void applyRequestMetadata(RequestInfo request, Executor executor, MetadataApplier applier) {
        session.attempt().thenApply(TokenCredentials::headers).whenComplete((headers, failure) -> {
            if (failure == null) {
                applier.apply(headers);
            } else {
                applier.fail(Status.UNAUTHENTICATED.withCause(failure));
            }
        });
    }

    private static Metadata headers(AuthenticateResponse reply) {
        Metadata headers = new Metadata();
        headers.put(TOKEN, reply.getToken());
        return headers;
    }

    void forgetToken() {
        session.forget();
    }
}
